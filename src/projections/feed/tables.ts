import { counter, table, uuid } from '../engine/table.ts';

/** How often one member has responded to another. */
export const interactions = table({
  name: 'interactions',
  columns: { member_id: uuid, author_id: uuid, count: counter },
  key: ['member_id', 'author_id'],
  owner: { column: 'member_id', purge: 'delete', exported: false },
});
