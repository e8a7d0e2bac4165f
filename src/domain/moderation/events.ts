import { catalogue } from '../schema.ts';
import * as appeal from './appeal.ts';
import * as evidence from './evidence.ts';
import * as moderation from './moderation.ts';
import * as report from './report.ts';
import * as wave from './wave.ts';

export const events = catalogue([
  moderation.events,
  report.events,
  evidence.events,
  appeal.events,
  wave.events,
]);
