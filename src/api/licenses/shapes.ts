import { z } from 'zod';
import { FAULTS, type Fault, STATUSES } from '../../domain/licenses/license.ts';
import { id, timestamp } from '../../wire/fields.ts';

/** What the key itself says. */
export const LicenseTerms = z
  .object({
    id,
    licensee: z.string(),
    plan: z.string(),
    features: z.array(z.string()),
    issuedAt: timestamp,
    expiresAt: timestamp.nullable(),
  })
  .meta({ id: 'LicenseTerms' });

export const License = LicenseTerms.extend({
  status: z.enum(STATUSES),
  revokedAt: timestamp.nullable(),
  activatedBy: id.nullable(),
  activatedAt: timestamp.nullable(),
}).meta({ id: 'License' });

export const IssuedLicense = License.extend({
  licenseKey: z.string().describe('A JWT, signed with Ed25519.'),
}).meta({ id: 'IssuedLicense' });

export const LicenseVerdict = z
  .object({
    isValid: z.boolean(),
    reason: z.enum(Object.keys(FAULTS) as [Fault, ...Fault[]]).nullable(),
    message: z.string(),
    license: LicenseTerms.nullable(),
  })
  .meta({ id: 'LicenseVerdict' });
