import { z } from 'zod';
import { forbidden, found } from '../refusal.ts';
import { type Aggregate, type EventOf, event, id } from '../schema.ts';
import * as Ticket from './ticket.ts';

export const stream = (commentId: string): Aggregate<null, Event> => ({
  name: `ticketComment-${commentId}`,
  initial: null,
  evolve: () => null,
});

export const events = {
  TicketCommentAdded: event({
    summary: "Someone wrote on the ticket of `authorId`. An internal comment is for the staff's eyes only.",
    facts: { ...Ticket.ids, commentId: id, writerId: id, isInternal: z.boolean() },
    personal: { fields: { content: z.string() }, key: Ticket.keyOf },
  }),
};
export type Event = EventOf<typeof events>;

export interface Comment {
  readonly commentId: string;
  readonly writerId: string;
  readonly content: string;
  readonly isInternal: boolean;
}

/** For a writer who may see the ticket: its author, or else one of the staff. */
export function add(ticket: Ticket.State, comment: Comment): Event[] {
  const { ids } = comment.isInternal ? found(ticket, 'Ticket') : Ticket.unresolved(ticket);
  if (comment.isInternal && comment.writerId === ids.authorId) {
    throw forbidden("Internal notes are for the staff, on other members' tickets.");
  }
  return [{ type: 'TicketCommentAdded', data: { ...ids, ...comment } }];
}
