import { catalogue } from '../schema.ts';
import * as conversation from './conversation.ts';
import * as quota from './quota.ts';

export const events = catalogue([conversation.events, quota.events]);
