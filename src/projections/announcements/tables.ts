import { bigint, counter, flag, nullable, table, text, timestamp, uuid } from '../engine/table.ts';

export const announcements = table({
  name: 'announcements',
  description:
    "Admins' announcements to all members, with the only copy of the text. A deleted one leaves a row without it.",
  columns: {
    id: uuid,
    admin_id: uuid,
    title: text,
    message: text,
    created_at: timestamp,
    ordinal: bigint,
    recipient_count: counter,
    delivered_at: nullable(timestamp),
    deleted: flag,
  },
  notes: {
    delivered_at: 'When it had reached everyone.',
  },
  key: ['id'],
  indexes: ['(ordinal) where not deleted'],
  owner: {
    column: 'admin_id',
    purge: 'keep',
    exported: { as: 'announcements', select: 'id, title, message, created_at', where: 'not deleted' },
  },
});
