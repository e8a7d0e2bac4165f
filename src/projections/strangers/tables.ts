import { bigint, flag, nullable, table, text, timestamp, uuid } from '../engine/table.ts';

export const strangerQueue = table({
  name: 'stranger_queue',
  description: 'Members who wait for a stranger to chat with.',
  columns: { member_id: uuid, skipped_id: nullable(uuid), waits_until: timestamp },
  notes: {
    skipped_id: 'The partner whom they have just left, and should not get again.',
  },
  key: ['member_id'],
  indexes: ['(waits_until)'],
  owner: [
    { column: 'member_id', purge: 'delete', exported: false },
    { column: 'skipped_id', purge: { set: 'skipped_id = null' }, exported: false },
  ],
});

export const strangerSides = table({
  name: 'stranger_sides',
  description: 'Two rows for each pair of strangers, one from each side, until the pair is forgotten.',
  columns: {
    pair_id: uuid,
    member_id: uuid,
    partner_id: uuid,
    matched_at: timestamp,
    last_heard_at: timestamp,
    parted: flag,
    ordinal: bigint,
  },
  notes: {
    parted: 'The chat has ended.',
  },
  key: ['pair_id', 'member_id'],
  indexes: ['(member_id, ordinal)'],
  owner: { column: 'member_id', purge: 'by events', exported: false },
});

export const strangerMessages = table({
  name: 'stranger_messages',
  description: 'What strangers wrote to each other, until their pair is forgotten.',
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
