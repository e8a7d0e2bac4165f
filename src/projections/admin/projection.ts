import type { Projection, ProjectionHandlers } from '../engine/projection.ts';
import { settingChanges } from './tables.ts';

const handlers: ProjectionHandlers = {
  ApplicationSettingsChanged: ({ data, time, ordinal }, rows) =>
    rows.put(settingChanges, {
      ordinal,
      admin_id: data.adminId,
      changed_at: time,
      changes: data.changes,
    }),
};

export const settingsProjection: Projection = {
  name: 'settings',
  version: 1,
  tables: [settingChanges],
  on: [handlers],
};
