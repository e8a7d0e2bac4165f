import { bigint, flag, nullable, table, text, timestamp, uuid } from '../engine/table.ts';

export const strangerQueue = table({
  name: 'stranger_queue',
  columns: { member_id: uuid, skipped_id: nullable(uuid), waits_until: timestamp },
  key: ['member_id'],
  indexes: ['(waits_until)'],
  owner: [
    { column: 'member_id', purge: 'delete', exported: false },
    { column: 'skipped_id', purge: { set: 'skipped_id = null' }, exported: false },
  ],
});

/** A row for each side of a pair, until the pair is forgotten. */
export const strangerSides = table({
  name: 'stranger_sides',
  columns: {
    pair_id: uuid,
    member_id: uuid,
    partner_id: uuid,
    matched_at: timestamp,
    last_heard_at: timestamp,
    parted: flag,
    ordinal: bigint,
  },
  key: ['pair_id', 'member_id'],
  indexes: ['(member_id, ordinal)'],
  owner: { column: 'member_id', purge: 'by events', exported: false },
});

export const strangerMessages = table({
  name: 'stranger_messages',
  columns: {
    pair_id: uuid,
    id: uuid,
    sender_id: uuid,
    content: text,
    created_at: timestamp,
    ordinal: bigint,
  },
  key: ['pair_id', 'id'],
  owner: {
    column: 'sender_id',
    purge: 'delete',
    exported: { as: 'stranger-messages', select: 'content, created_at' },
  },
});
