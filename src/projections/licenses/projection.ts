import type { Projection, ProjectionHandlers } from '../engine/projection.ts';
import { licenses } from './tables.ts';

const handlers: ProjectionHandlers = {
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
};

export const licensesProjection: Projection = {
  name: 'licenses',
  version: 1,
  tables: [licenses],
  on: [handlers],
};
