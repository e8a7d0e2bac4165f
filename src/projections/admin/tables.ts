import type { Change } from '../../domain/admin/settings.ts';
import { bigint, integer, json, table, text, timestamp, uuid, uuids } from '../engine/table.ts';

export const settingChanges = table({
  name: 'setting_changes',
  columns: { ordinal: bigint, admin_id: uuid, changed_at: timestamp, changes: json<Change[]>() },
  key: ['ordinal'],
  owner: { column: 'admin_id', purge: 'keep', exported: false },
});

/** Events are found again by stream and revision, which a restore keeps, as it does not keep positions. */
export const indexedEvents = table({
  name: 'indexed_events',
  columns: { ordinal: bigint, type: text, stream: text, revision: integer, ids: uuids },
  key: ['ordinal'],
  owner: 'none',
  indexes: ['using gin (ids)'],
});
