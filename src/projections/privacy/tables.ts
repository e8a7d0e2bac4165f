import type { Privacy } from '../../domain/privacy.ts';
import { json, table, uuid } from '../engine/table.ts';

export const privacy = table({
  name: 'privacy',
  description: 'Privacy settings.',
  columns: { member_id: uuid, chosen: json<Partial<Privacy>>() },
  notes: {
    chosen: 'Only what the member has changed; the rest are the defaults.',
  },
  key: ['member_id'],
  owner: { column: 'member_id', purge: 'delete', exported: { as: 'privacy', select: 'chosen' } },
});
