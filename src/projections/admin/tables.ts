import type { Change } from '../../domain/admin/settings.ts';
import { bigint, json, table, timestamp, uuid } from '../engine/table.ts';

export const settingChanges = table({
  name: 'setting_changes',
  columns: { ordinal: bigint, admin_id: uuid, changed_at: timestamp, changes: json<Change[]>() },
  key: ['ordinal'],
  owner: { column: 'admin_id', purge: 'keep', exported: false },
});
