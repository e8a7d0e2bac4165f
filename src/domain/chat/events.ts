import { catalogue } from '../schema.ts';
import * as group from './group.ts';
import * as inbox from './inbox.ts';
import * as message from './message.ts';
import * as reaction from './reaction.ts';
import * as seat from './seat.ts';

export const events = catalogue([message.events, reaction.events, seat.events, inbox.events, group.events]);
