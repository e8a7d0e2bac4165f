import type { Priority } from '../../domain/notifications/types.ts';
import type { ReplyStatus } from '../../domain/support/contact.ts';
import { bigint, flag, nullable, oneOf, table, text, timestamp, uuid } from '../engine/table.ts';

export const tickets = table({
  name: 'tickets',
  description: 'Support tickets. One is open while `resolved_at` is null.',
  columns: {
    id: uuid,
    author_id: uuid,
    subject: text,
    description: text,
    priority: oneOf<Priority>(),
    assignee_id: nullable(uuid),
    created_at: timestamp,
    updated_at: timestamp,
    resolved_at: nullable(timestamp),
    ordinal: bigint,
  },
  key: ['id'],
  indexes: ['(author_id, ordinal)', '(ordinal)'],
  owner: {
    column: 'author_id',
    purge: 'delete',
    exported: { as: 'tickets', select: 'id, subject, description, priority, created_at, resolved_at' },
  },
});

export const ticketComments = table({
  name: 'ticket_comments',
  description: 'Comments on support tickets.',
  columns: {
    id: uuid,
    ticket_id: uuid,
    ticket_author_id: uuid,
    writer_id: uuid,
    content: text,
    is_internal: flag,
    created_at: timestamp,
    ordinal: bigint,
  },
  notes: {
    is_internal: 'A note that only the staff see.',
  },
  key: ['id'],
  indexes: ['(ticket_id, ordinal)', '(ticket_author_id)'],
  owner: [
    { column: 'ticket_author_id', purge: 'delete', exported: false },
    {
      column: 'writer_id',
      purge: 'keep',
      exported: { as: 'ticket-comments', select: 'id, ticket_id, content, is_internal, created_at' },
    },
  ],
});

export const contactMessages = table({
  name: 'contact_messages',
  description: 'Messages from the public contact form.',
  columns: {
    id: uuid,
    name: text,
    email: text,
    subject: nullable(text),
    message: text,
    created_at: timestamp,
    ordinal: bigint,
  },
  key: ['id'],
  indexes: ['(ordinal)'],
  owner: 'none',
});

export const contactReplies = table({
  name: 'contact_replies',
  description: "Admins' replies to contact messages.",
  columns: {
    id: uuid,
    message_id: uuid,
    admin_id: uuid,
    message: text,
    status: oneOf<ReplyStatus>(),
    created_at: timestamp,
    ordinal: bigint,
  },
  key: ['id'],
  indexes: ['(message_id, ordinal)'],
  owner: {
    column: 'admin_id',
    purge: 'keep',
    exported: { as: 'contact-replies', select: 'id, message_id, message, created_at' },
  },
});
