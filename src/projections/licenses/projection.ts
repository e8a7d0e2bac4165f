import { sql } from '../../platform/database.ts';
import type { Projection } from '../engine/projection.ts';
import { licenses } from './tables.ts';

export const licensesProjection: Projection = {
  name: 'licenses',
  version: 1,
  tables: [licenses],
  on: {
    LicenseIssued({ data, time, ordinal }, rows) {
      rows.put(licenses, {
        id: data.licenseId,
        admin_id: data.adminId,
        licensee: data.licensee ?? '',
        plan: data.plan ?? '',
        features: data.features ?? [],
        issued_at: time,
        expires_at: data.expiresAt,
        ordinal,
      });
    },
    LicenseActivated({ data, time }, rows) {
      rows.patch(licenses, { id: data.licenseId }, { holder_id: data.memberId, activated_at: time });
    },
    LicenseRevoked: ({ data, time }, rows) =>
      rows.patch(licenses, { id: data.licenseId }, { revoked_at: time }),
    MemberDataPurged({ data: { memberId } }, rows) {
      rows.run(sql`update licenses set holder_id = null, activated_at = null where holder_id = ${memberId}`);
    },
  },
};
