import { catalogue } from '../schema.ts';
import * as announcement from './announcement.ts';
import * as progress from './progress.ts';

export const events = catalogue([announcement.events, progress.events]);
