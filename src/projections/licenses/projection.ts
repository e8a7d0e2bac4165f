import { sql } from '../../platform/database.ts';
import type { Projection } from '../engine/projection.ts';
import { bigint, nullable, table, text, texts, timestamp, uuid } from '../engine/table.ts';

/** The signed key is not kept: signing the same row again gives the same key. */
const licenses = table({
  name: 'licenses',
  columns: {
    id: uuid,
    admin_id: uuid,
    licensee: text,
    plan: text,
    features: texts,
    issued_at: timestamp,
    ordinal: bigint,
    expires_at: nullable(timestamp),
    revoked_at: nullable(timestamp),
    holder_id: nullable(uuid),
    activated_at: nullable(timestamp),
  },
  key: ['id'],
  indexes: ['(ordinal)', '(holder_id)'],
});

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
