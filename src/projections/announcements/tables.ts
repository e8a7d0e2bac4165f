import { bigint, counter, flag, nullable, table, text, timestamp, uuid } from '../engine/table.ts';

/** The only copy of the text. A deleted announcement leaves a row without it. */
export const announcements = table({
  name: 'announcements',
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
  key: ['id'],
  indexes: ['(ordinal) where not deleted'],
  owner: {
    column: 'admin_id',
    purge: 'keep',
    exported: { as: 'announcements', select: 'id, title, message, created_at', where: 'not deleted' },
  },
});
