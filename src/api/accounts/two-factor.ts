import { z } from 'zod';
import {
  answerChallenge,
  disableTwoFactor,
  enableTwoFactor,
  setUpTwoFactor,
} from '../../commands/accounts/two-factor.ts';
import { generous } from '../../operations/admission.ts';
import { done, ok } from '../http/replies.ts';
import { type Route, route } from '../http/route.ts';
import { code, proof, token } from './fields.ts';
import { presentSession, Session } from './shapes.ts';

export const twoFactorRoutes: Route[] = [
  route('POST /api/Authentication/setup-2fa', {
    summary: 'Get a secret for an authenticator app',
    description: 'Nothing changes until `enable-2fa` confirms it.',
    access: 'User',
    reply: ok(z.object({ secret: z.string(), otpauthUrl: z.string() })),
    handle: ({ command, caller }) => setUpTwoFactor(command, caller),
  }),

  route('POST /api/Authentication/enable-2fa', {
    summary: 'Turn two-factor sign-in on',
    description: 'Ends every other session. The recovery codes are shown only here.',
    access: 'User',
    body: z.object({ code }),
    reply: ok(z.object({ recoveryCodes: z.array(z.string()) })),
    handle: async ({ command, caller, body }) => ({
      recoveryCodes: await enableTwoFactor(command, caller, body.code),
    }),
  }),

  route('POST /api/Authentication/verify-2fa', {
    summary: 'Finish signing in, with a code or a recovery code',
    access: 'public',
    rateLimit: generous('second factor'),
    body: z.object({ twoFactorToken: token, code }),
    reply: ok(Session),
    async handle(call) {
      const { command, body, device } = call;
      return presentSession(call, await answerChallenge(command, body.twoFactorToken, body.code, device));
    },
  }),

  route('POST /api/Authentication/disable-2fa', {
    summary: 'Turn two-factor sign-in off',
    description: 'Ends every other session.',
    access: 'User',
    body: z.object({ ...proof, code }),
    reply: done('Two-factor sign-in is off.'),
    handle: ({ command, caller, body }) => disableTwoFactor(command, caller, body, body.code),
  }),
];
