import { counter, table, uuid } from '../engine/table.ts';

export const interactions = table({
  name: 'interactions',
  description: 'How much one member has responded to another, for ranking the feed.',
  columns: { member_id: uuid, author_id: uuid, count: counter },
  notes: {
    count:
      'A weighted sum: 1 for a reaction, 2 for a comment or a reply to a story, up to 2 for viewing a story.',
  },
  key: ['member_id', 'author_id'],
  owner: { column: 'member_id', purge: 'delete', exported: false },
});
