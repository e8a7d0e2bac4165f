import type { Recorded } from '../../domain/events.ts';
import type { Projection, ProjectionHandlers } from '../engine/projection.ts';
import type { Rows } from '../engine/rows.ts';
import type { Row } from '../engine/table.ts';
import { ticketComments, tickets } from './tables.ts';

type TicketEvent = Pick<Recorded, 'time'> & { readonly data: { readonly ticketId: string } };

function update(rows: Rows, { data, time }: TicketEvent, values: Partial<Row<typeof tickets>>): void {
  rows.patch(tickets, { id: data.ticketId }, { ...values, updated_at: time });
}

const handlers: ProjectionHandlers = {
  TicketOpened({ data, time, ordinal }, rows) {
    rows.put(tickets, {
      id: data.ticketId,
      author_id: data.authorId,
      subject: data.subject ?? '',
      description: data.description ?? '',
      priority: data.priority,
      created_at: time,
      updated_at: time,
      ordinal,
    });
  },
  TicketAssigned: (event, rows) => update(rows, event, { assignee_id: event.data.assigneeId ?? null }),
  TicketPrioritised: (event, rows) => update(rows, event, { priority: event.data.priority }),
  TicketResolved: (event, rows) => update(rows, event, { resolved_at: event.time }),
  TicketReopened: (event, rows) => update(rows, event, { resolved_at: null }),
  TicketCommentAdded(event, rows) {
    const { data, time, ordinal } = event;
    rows.put(ticketComments, {
      id: data.commentId,
      ticket_id: data.ticketId,
      ticket_author_id: data.authorId,
      writer_id: data.writerId,
      content: data.content ?? '',
      is_internal: data.isInternal,
      created_at: time,
      ordinal,
    });
    // The author sees the ticket's row, so a note must leave no trace on it.
    if (!data.isInternal) update(rows, event, {});
  },
};

export const ticketsProjection: Projection = {
  name: 'tickets',
  version: 1,
  tables: [tickets, ticketComments],
  on: [handlers],
};
