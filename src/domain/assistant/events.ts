import * as conversation from './conversation.ts';
import * as quota from './quota.ts';

export const events = { ...conversation.events, ...quota.events };
