import type { Priority } from '../../domain/notifications/types.ts';
import { invalid } from '../../domain/refusal.ts';
import * as Ticket from '../../domain/support/ticket.ts';
import * as TicketComment from '../../domain/support/ticket-comment.ts';
import type { Reader } from '../../projections/support/audience.ts';
import { isOnStaff, requireTicket } from '../../projections/support/ticket-queries.ts';
import { type Command, idFor } from '../engine/command.ts';
import { execute, stateOf } from '../engine/execute.ts';

/** Gives the new ticket's id. */
export async function openTicket(command: Command, request: Ticket.Request): Promise<string> {
  const ids = { ticketId: idFor(command, 'ticket'), authorId: command.actorId };
  await execute(command, Ticket.stream(ids.ticketId), (ticket) => Ticket.open(ticket, ids, request));
  return ids.ticketId;
}

async function changeTicket(
  command: Command,
  reader: Reader,
  ticketId: string,
  decide: (ticket: Ticket.State) => Ticket.Event[],
): Promise<void> {
  await requireTicket(reader, ticketId);
  await execute(command, Ticket.stream(ticketId), decide);
}

/** With no assignee, the ticket goes back in the queue. */
export async function assignTicket(
  command: Command,
  reader: Reader,
  ticketId: string,
  assigneeId?: string,
): Promise<void> {
  if (assigneeId && !(await isOnStaff(reader.db, assigneeId))) {
    throw invalid('assigneeId', 'A ticket can only be assigned to a moderator or an admin.');
  }
  await changeTicket(command, reader, ticketId, (ticket) => Ticket.assign(ticket, assigneeId));
}

export function prioritiseTicket(
  command: Command,
  reader: Reader,
  ticketId: string,
  priority: Priority,
): Promise<void> {
  return changeTicket(command, reader, ticketId, (ticket) => Ticket.prioritise(ticket, priority));
}

export function resolveTicket(command: Command, reader: Reader, ticketId: string): Promise<void> {
  return changeTicket(command, reader, ticketId, Ticket.resolve);
}

export function reopenTicket(command: Command, reader: Reader, ticketId: string): Promise<void> {
  return changeTicket(command, reader, ticketId, Ticket.reopen);
}

export interface TicketCommentInput {
  readonly ticketId: string;
  readonly content: string;
  readonly isInternal: boolean;
}

/** Gives the new comment's id. */
export async function commentOnTicket(
  command: Command,
  reader: Reader,
  { ticketId, ...text }: TicketCommentInput,
): Promise<string> {
  await requireTicket(reader, ticketId);
  const ticket = await stateOf(command.services, Ticket.stream(ticketId));
  const comment = { ...text, commentId: idFor(command, 'ticket comment'), writerId: command.actorId };
  await execute(command, TicketComment.stream(comment.commentId), () => TicketComment.add(ticket, comment));
  return comment.commentId;
}
