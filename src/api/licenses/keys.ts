import { z } from 'zod';
import { activateLicense, validateKey } from '../../commands/licenses.ts';
import { FAULTS } from '../../domain/licenses/license.ts';
import { ALGORITHM, publicKey } from '../../operations/licenses/keys.ts';
import { ownLicenses, requireLicense } from '../../projections/licenses/queries.ts';
import { storable } from '../../wire/fields.ts';
import { ok } from '../http/replies.ts';
import { type Route, route } from '../http/route.ts';
import { License, LicenseTerms, LicenseVerdict } from './shapes.ts';

// A key that came by mail is often broken over lines.
const withKey = z.object({ licenseKey: storable.transform((key) => key.replace(/\s/g, '')) });

export const keyRoutes: Route[] = [
  route('POST /api/license/validate', {
    summary: 'Check a licence key',
    description: 'A key that is refused also gets 200, with `isValid: false` and the reason.',
    access: 'public',
    body: withKey,
    reply: ok(LicenseVerdict),
    async handle({ command, body }) {
      const { license, fault } = await validateKey(command, body.licenseKey);
      return {
        isValid: !fault,
        reason: fault ?? null,
        message: fault ? FAULTS[fault] : 'This licence is in force.',
        // Parsing leaves out who holds it, which is not for everyone with the key to know.
        license: license ? LicenseTerms.parse(license) : null,
      };
    },
  }),

  route('GET /api/license/public-key', {
    summary: 'The public key with which to check licence keys offline',
    access: 'public',
    reply: ok(z.object({ algorithm: z.string(), pem: z.string() })),
    handle: ({ command }) => ({
      algorithm: ALGORITHM,
      pem: publicKey(command.services.secrets).export({ format: 'pem', type: 'spki' }).toString(),
    }),
  }),

  route('POST /api/license/activate', {
    summary: "Tie a licence to the caller's account",
    access: 'User',
    body: withKey,
    reply: ok(License),
    handle: async ({ command, view, body }) =>
      requireLicense(view, await activateLicense(command, body.licenseKey)),
  }),

  route('GET /api/license/status', {
    summary: "The caller's licences",
    access: 'User',
    reply: ok(z.object({ isLicensed: z.boolean(), licenses: z.array(License) })),
    async handle({ view }) {
      const licenses = await ownLicenses(view);
      return { isLicensed: licenses.some(({ status }) => status === 'Active'), licenses };
    },
  }),
];
