import { z } from 'zod';
import { commentOnTicket } from '../../commands/support/tickets.ts';
import {
  listTicketComments,
  requireTicket,
  requireTicketComment,
  type TicketCommentRow,
} from '../../projections/support/ticket-queries.ts';
import { presentUser, UserSummary } from '../../wire/accounts.ts';
import { presentEach, type ViewContext } from '../../wire/context.ts';
import { decidesAudience } from '../../wire/field-names.ts';
import { filledText, flag, guid, id, timestamp } from '../../wire/fields.ts';
import { list } from '../http/lists.ts';
import { created } from '../http/replies.ts';
import { type Route, route } from '../http/route.ts';
import { readerOf } from './tickets.ts';

const TicketComment = z
  .object({
    id,
    ticketId: id,
    author: UserSummary.nullable().meta({ description: 'Null once they have closed their account.' }),
    content: z.string(),
    isFromStaff: z.boolean(),
    isInternal: z.boolean(),
    createdAt: timestamp,
  })
  .meta({ id: 'TicketComment' });

function presentComment(context: ViewContext, comment: TicketCommentRow): z.output<typeof TicketComment> {
  return { ...comment, author: comment.author && presentUser(context, comment.author) };
}

export const ticketCommentRoutes: Route[] = [
  route('POST /api/ticket-comments', {
    summary: 'Write on a ticket',
    description: "With `isInternal` it is a note among the staff, of which the ticket's author never learns.",
    access: 'User',
    body: z.object({
      ticketId: guid,
      content: filledText(10_000),
      isInternal: decidesAudience(flag).default(false),
    }),
    reply: created(TicketComment),
    async handle(call) {
      const reader = readerOf(call);
      const commentId = await commentOnTicket(call.command, reader, call.body);
      return presentComment(call, await requireTicketComment(reader, commentId));
    },
  }),

  route('GET /api/ticket-comments/ticket/{ticketId}', {
    summary: "A ticket's comments, oldest first",
    access: 'User',
    aliases: ['GET /api/tickets/{ticketId}/comments'],
    reply: list(TicketComment, { sortOrder: 'asc' }),
    async handle(call) {
      const reader = readerOf(call);
      const { id: ticketId } = await requireTicket(reader, call.params.ticketId);
      return presentEach(call, presentComment, listTicketComments(reader, ticketId, call.paging));
    },
  }),
];
