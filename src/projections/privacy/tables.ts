import type { Privacy } from '../../domain/privacy.ts';
import { json, table, uuid } from '../engine/table.ts';

/** Only what a member has changed; the rest are the defaults. */
export const privacy = table({
  name: 'privacy',
  columns: { member_id: uuid, chosen: json<Partial<Privacy>>() },
  key: ['member_id'],
  owner: { column: 'member_id', purge: 'delete', exported: { as: 'privacy', select: 'chosen' } },
});
