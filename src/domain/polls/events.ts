import { catalogue } from '../schema.ts';
import * as poll from './poll.ts';
import * as vote from './vote.ts';

export const events = catalogue([poll.events, vote.events]);
