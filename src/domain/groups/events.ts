import { catalogue } from '../schema.ts';
import * as group from './group.ts';
import * as membership from './membership.ts';
import * as moderation from './moderation.ts';

export const events = catalogue([group.events, membership.events, moderation.events]);
