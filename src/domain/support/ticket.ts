import { z } from 'zod';
import { PRIORITIES, type Priority } from '../notifications/types.ts';
import { conflict, found } from '../refusal.ts';
import { type Aggregate, type EventOf, event, id, itemKey, type KeyName } from '../schema.ts';

export const STATUSES = ['Open', 'InProgress', 'Resolved'] as const;
export type Status = (typeof STATUSES)[number];

export const stream = (ticketId: string): Aggregate<State, Event> => ({
  name: `ticket-${ticketId}`,
  initial: null,
  evolve,
});

export const ids = { ticketId: id, authorId: id };
export type Ids = z.output<z.ZodObject<typeof ids>>;

/** Seals all that is written on a ticket, by anyone: it goes with the ticket's author, and never with the staff. */
export const keyOf = ({ ticketId, authorId }: Ids): KeyName => itemKey(ticketId, authorId);

const priority = z.enum(PRIORITIES);

export interface Request {
  readonly subject: string;
  readonly description: string;
  readonly priority: Priority;
}

export const events = {
  TicketOpened: event({
    summary: 'A member asked the staff for help.',
    facts: { ...ids, priority },
    personal: { fields: { subject: z.string(), description: z.string() }, key: keyOf },
  }),
  TicketAssigned: event({
    summary: 'A ticket was given to one of the staff or, with no `assigneeId`, put back in the queue.',
    facts: { ...ids, assigneeId: id.optional() },
  }),
  TicketPrioritised: event({ summary: "A ticket's priority was changed.", facts: { ...ids, priority } }),
  TicketResolved: event({ summary: 'A ticket was resolved.', facts: ids }),
  TicketReopened: event({ summary: 'A resolved ticket was opened again.', facts: ids }),
};
export type Event = EventOf<typeof events>;

interface Ticket {
  readonly ids: Ids;
  readonly priority: Priority;
  readonly assigneeId?: string;
  readonly isResolved: boolean;
}
export type State = Ticket | null;

function evolve(state: State, { type, data }: Event): State {
  if (type === 'TicketOpened') {
    return {
      ids: { ticketId: data.ticketId, authorId: data.authorId },
      priority: data.priority,
      isResolved: false,
    };
  }
  if (!state) return null;
  if (type === 'TicketAssigned') return { ...state, assigneeId: data.assigneeId };
  if (type === 'TicketPrioritised') return { ...state, priority: data.priority };
  return { ...state, isResolved: type === 'TicketResolved' };
}

export function unresolved(state: State): Ticket {
  const ticket = found(state, 'Ticket');
  if (ticket.isResolved) throw conflict('This ticket is resolved. Reopen it first.');
  return ticket;
}

export function open(state: State, ids: Ids, request: Request): Event[] {
  return state ? [] : [{ type: 'TicketOpened', data: { ...ids, ...request } }];
}

export function assign(state: State, assigneeId: string | undefined): Event[] {
  const ticket = unresolved(state);
  if (ticket.assigneeId === assigneeId) return [];
  return [{ type: 'TicketAssigned', data: { ...ticket.ids, assigneeId } }];
}

export function prioritise(state: State, priority: Priority): Event[] {
  const ticket = unresolved(state);
  return ticket.priority === priority
    ? []
    : [{ type: 'TicketPrioritised', data: { ...ticket.ids, priority } }];
}

export function resolve(state: State): Event[] {
  const { ids, isResolved } = found(state, 'Ticket');
  if (isResolved) throw conflict('This ticket is resolved already.');
  return [{ type: 'TicketResolved', data: ids }];
}

export function reopen(state: State): Event[] {
  const { ids, isResolved } = found(state, 'Ticket');
  if (!isResolved) throw conflict('Only a resolved ticket can be reopened.');
  return [{ type: 'TicketReopened', data: ids }];
}
