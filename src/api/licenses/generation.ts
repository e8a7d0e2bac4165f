import { z } from 'zod';
import type { Command } from '../../commands/engine/command.ts';
import { issueLicense, revokeLicense } from '../../commands/licenses.ts';
import { STATUSES } from '../../domain/licenses/license.ts';
import { signLicense } from '../../operations/licenses/keys.ts';
import { listLicenses, requireLicense } from '../../projections/licenses/queries.ts';
import { choice, label, lastInstant } from '../../wire/fields.ts';
import { list } from '../http/lists.ts';
import { created, ok } from '../http/replies.ts';
import { type Route, route } from '../http/route.ts';
import { IssuedLicense, License } from './shapes.ts';

const MOST_FEATURES = 50;

async function showWithKey({ services, view }: Command, id: string): Promise<z.output<typeof IssuedLicense>> {
  const license = await requireLicense(view, id);
  return { ...license, licenseKey: await signLicense(services.secrets, license) };
}

export const generationRoutes: Route[] = [
  route('POST /api/license/generation', {
    summary: 'Issue a licence',
    description: 'With no `expiresAt` it never expires. A bare date means the end of that day, in UTC.',
    access: 'Admin',
    body: z.object({
      licensee: label(200),
      plan: label(100),
      features: z.array(label(100)).max(MOST_FEATURES, `The limit is ${MOST_FEATURES} features.`).default([]),
      expiresAt: lastInstant.optional(),
    }),
    reply: created(IssuedLicense),
    handle: async ({ command, body }) => showWithKey(command, await issueLicense(command, body)),
  }),

  route('GET /api/license/generation', {
    summary: 'The licences that have been issued, without their keys',
    access: 'Admin',
    query: { status: choice(STATUSES).optional() },
    reply: list(License),
    handle: ({ view, query, paging }) => listLicenses(view, query.status, paging),
  }),

  route('GET /api/license/generation/{licenseId}', {
    summary: 'A licence and its key',
    access: 'Admin',
    reply: ok(IssuedLicense),
    handle: ({ command, params }) => showWithKey(command, params.licenseId),
  }),

  route('POST /api/license/generation/{licenseId}/revoke', {
    summary: 'Revoke a licence, for good',
    access: 'Admin',
    reply: ok(License),
    async handle({ command, view, params }) {
      await revokeLicense(command, params.licenseId);
      return requireLicense(view, params.licenseId);
    },
  }),
];
