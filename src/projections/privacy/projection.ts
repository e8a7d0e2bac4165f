import { sql } from '../../platform/postgres/database.ts';
import type { Projection, ProjectionHandlers } from '../engine/projection.ts';
import { privacy } from './tables.ts';

const handlers: ProjectionHandlers = {
  PrivacyChanged({ data: { memberId, changes } }, rows) {
    rows.run(sql`
      insert into privacy (member_id, chosen) values (${memberId}, ${changes})
      on conflict (member_id) do update set chosen = privacy.chosen || excluded.chosen`);
  },
};

export const privacyProjection: Projection = {
  name: 'privacy',
  version: 1,
  tables: [privacy],
  on: [handlers],
};
