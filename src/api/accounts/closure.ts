import { z } from 'zod';
import { closeAccount } from '../../commands/accounts/closure.ts';
import { requireFreshProof, requireNotImpersonated } from '../../commands/accounts/proof.ts';
import { exportMember } from '../../operations/accounts/export.ts';
import { setApart } from '../../operations/admission.ts';
import { MINUTE } from '../../platform/clock.ts';
import { done, written } from '../http/replies.ts';
import { type Route, route } from '../http/route.ts';
import { proof } from './fields.ts';

const STALLED_MS = 10 * MINUTE;

export const closureRoutes: Route[] = [
  route('GET /api/Authentication/export', {
    summary: 'Download everything the caller has made, as a zip',
    access: 'User',
    rateLimit: () => ({ name: 'export', limit: 5, seconds: 3600 }),
    reply: written('application/zip'),
    handle({ caller, command }) {
      requireNotImpersonated(caller);
      return async (response) => {
        response.setHeader('Content-Type', 'application/zip');
        response.setHeader('Content-Disposition', 'attachment; filename="kith-export.zip"');
        response.setTimeout(STALLED_MS, () => response.destroy());
        await exportMember(command.services, caller.id, response).catch((error: unknown) => {
          const hasHungUp = response.destroyed && !response.errored;
          if (!hasHungUp) throw error;
        });
      };
    },
  }),

  route('POST /api/Authentication/close-account', {
    summary: "Close the caller's account and erase it, for good",
    description: 'Takes the password; from a member who has none, a fresh `idToken`.',
    access: 'User',
    rateLimit: setApart('credentials'),
    body: z.object(proof),
    reply: done('The account is closed, and is being erased.'),
    async handle({ command, caller, body }) {
      await requireFreshProof(command, caller, body);
      await closeAccount(command, command.actorId);
    },
  }),
];
