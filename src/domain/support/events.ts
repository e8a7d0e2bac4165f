import { catalogue } from '../schema.ts';
import * as contact from './contact.ts';
import * as ticket from './ticket.ts';
import * as ticketComment from './ticket-comment.ts';

export const events = catalogue([ticket.events, ticketComment.events, contact.events]);
