import { z } from 'zod';
import type { Command } from '../../commands/engine/command.ts';
import {
  assignTicket,
  openTicket,
  prioritiseTicket,
  reopenTicket,
  resolveTicket,
} from '../../commands/support/tickets.ts';
import { mayActAs } from '../../domain/accounts/roles.ts';
import { PRIORITIES } from '../../domain/notifications/types.ts';
import { STATUSES } from '../../domain/support/ticket.ts';
import type { Caller } from '../../operations/accounts/authentication.ts';
import type { Reader } from '../../projections/support/audience.ts';
import { listTickets, requireTicket, type TicketRow } from '../../projections/support/ticket-queries.ts';
import { presentUser, UserSummary } from '../../wire/accounts.ts';
import { presentEach, type ViewContext } from '../../wire/context.ts';
import { choice, filledText, guid, id, label, timestamp } from '../../wire/fields.ts';
import { list } from '../http/lists.ts';
import { created, ok } from '../http/replies.ts';
import { type Route, route } from '../http/route.ts';

const Ticket = z
  .object({
    id,
    subject: z.string(),
    description: z.string(),
    status: z.enum(STATUSES),
    priority: z.enum(PRIORITIES),
    author: UserSummary,
    assignee: UserSummary.nullable(),
    commentCount: z.int().meta({ description: 'Of the comments that the caller may see.' }),
    createdAt: timestamp,
    updatedAt: timestamp,
    resolvedAt: timestamp.nullable(),
  })
  .meta({ id: 'Ticket' });
type Ticket = z.output<typeof Ticket>;

const priority = choice(PRIORITIES, { medium: 'Normal' });

type SignedIn = ViewContext & { readonly caller: Caller };

export function readerOf({ view, caller }: SignedIn): Reader {
  return { db: view.db, id: caller.id, isStaff: mayActAs(caller.roles, 'Moderator') };
}

function presentTicket(context: ViewContext, { author, assignee, ...plain }: TicketRow): Ticket {
  return {
    ...plain,
    author: presentUser(context, author),
    assignee: assignee && presentUser(context, assignee),
  };
}

async function showTicket(call: SignedIn, ticketId: string): Promise<Ticket> {
  return presentTicket(call, await requireTicket(readerOf(call), ticketId));
}

async function change<Details extends unknown[]>(
  call: SignedIn & { readonly command: Command; readonly params: { ticketId: string } },
  act: (command: Command, reader: Reader, ticketId: string, ...details: Details) => Promise<void>,
  ...details: Details
): Promise<Ticket> {
  await act(call.command, readerOf(call), call.params.ticketId, ...details);
  return showTicket(call, call.params.ticketId);
}

export const ticketRoutes: Route[] = [
  route('POST /api/tickets', {
    summary: 'Ask the staff for help',
    access: 'User',
    body: z.object({
      subject: label(200),
      description: filledText(10_000),
      priority: priority.default('Normal'),
    }),
    reply: created(Ticket),
    handle: async (call) => showTicket(call, await openTicket(call.command, call.body)),
  }),

  route('GET /api/tickets', {
    summary: "One's own tickets; for the staff, everyone's",
    access: 'User',
    query: {
      status: choice(STATUSES).optional(),
      priority: priority.optional(),
      authorId: guid.optional(),
      assigneeId: guid.optional(),
    },
    reply: list(Ticket, { sortBy: ['createdAt', 'updatedAt', 'priority'] }),
    handle: (call) => presentEach(call, presentTicket, listTickets(readerOf(call), call.query, call.paging)),
  }),

  route('GET /api/tickets/{ticketId}', {
    summary: 'Read a ticket',
    access: 'User',
    reply: ok(Ticket),
    handle: (call) => showTicket(call, call.params.ticketId),
  }),

  route('POST /api/tickets/{ticketId}/assign', {
    summary: 'Give a ticket to one of the staff',
    description: 'With no `assigneeId`, the caller takes it.',
    access: 'Moderator',
    body: z.object({ assigneeId: guid.optional() }),
    reply: ok(Ticket),
    handle: (call) => change(call, assignTicket, call.body.assigneeId ?? call.caller.id),
  }),

  route('POST /api/tickets/{ticketId}/unassign', {
    summary: 'Put a ticket back in the queue',
    access: 'Moderator',
    reply: ok(Ticket),
    handle: (call) => change(call, assignTicket),
  }),

  route('POST /api/tickets/{ticketId}/prioritise', {
    summary: "Change a ticket's priority",
    access: 'Moderator',
    aliases: ['POST /api/tickets/{ticketId}/prioritize'],
    body: z.object({ priority }),
    reply: ok(Ticket),
    handle: (call) => change(call, prioritiseTicket, call.body.priority),
  }),

  route('POST /api/tickets/{ticketId}/resolve', {
    summary: 'Resolve a ticket',
    description: 'For its author or the staff.',
    access: 'User',
    reply: ok(Ticket),
    handle: (call) => change(call, resolveTicket),
  }),

  route('POST /api/tickets/{ticketId}/reopen', {
    summary: 'Open a resolved ticket again',
    description: 'For its author or the staff.',
    access: 'User',
    reply: ok(Ticket),
    handle: (call) => change(call, reopenTicket),
  }),
];
