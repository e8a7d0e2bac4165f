import { z } from 'zod';
import {
  linkProvider,
  type Newcomer,
  signInExternally,
  unlinkProvider,
  withIdToken,
} from '../../commands/accounts/external-login.ts';
import { generous } from '../../operations/admission.ts';
import type { Assertion } from '../../platform/oidc/verify.ts';
import { UserSummary } from '../../wire/accounts.ts';
import { displayName, email, flag, label, timeZone, username } from '../../wire/fields.ts';
import { noContent, ok } from '../http/replies.ts';
import { type Route, route } from '../http/route.ts';
import { idToken, inviteCode, nonce } from './fields.ts';
import { presentSession, presentSignIn, SignIn } from './shapes.ts';

const provider = label(100).toLowerCase();
const Linked = z.object({ linked: z.literal(true), provider: z.string(), user: UserSummary });

const aboutNewcomer = {
  email: email.optional(),
  firstName: displayName(100).optional(),
  lastName: displayName(100).optional(),
  fullName: displayName(200).optional(),
};
type FromApp = z.output<z.ZodObject<typeof aboutNewcomer>>;

/** A claim that would not pass as input counts as absent. Apple tells the name to the app alone. */
function newcomerFrom({ claims }: Assertion, { firstName, lastName, fullName, ...app }: FromApp): Newcomer {
  const vouchedEmail = email.safeParse(claims.email).data;
  const vouchedNames = {
    firstName: displayName(100).safeParse(claims.given_name).data,
    lastName: displayName(100).safeParse(claims.family_name).data,
    fullName: displayName(200).safeParse(claims.name).data,
  };
  return {
    ...(firstName || lastName || fullName ? { firstName, lastName, fullName } : vouchedNames),
    email: vouchedEmail ?? app.email,
    isEmailVerified: Boolean(vouchedEmail && flag.safeParse(claims.email_verified).data),
    nickname: label(200).safeParse(claims.preferred_username).data,
    timeZone: timeZone.safeParse(claims.zoneinfo).data,
  };
}

export const externalLoginRoutes: Route[] = [
  route('POST /api/Authentication/external-login', {
    summary: 'Sign in or up with an OpenID Connect provider, or link one',
    description:
      'With a token, this links the provider to the caller. An ID token is accepted once. `username` and the names count only for a new account, and `email` only if the ID token holds none.',
    access: 'optional',
    rateLimit: generous('external login'),
    body: (settings) =>
      z.object({
        provider,
        idToken,
        nonce,
        ...aboutNewcomer,
        inviteCode,
        username: username(settings.MAX_USERNAME_LENGTH).optional(),
      }),
    reply: ok(z.union([SignIn, Linked])),
    async handle(call) {
      const { command, caller, body, device } = call;
      const { provider } = body;
      if (caller) {
        await withIdToken(command, provider, body, (assertion) => linkProvider(command, caller, assertion));
        return presentSession(call, { memberId: caller.id, linked: true as const, provider });
      }
      const outcome = await withIdToken(command, provider, body, (assertion) => {
        const newcomer = {
          ...newcomerFrom(assertion, body),
          username: body.username,
          inviteCode: body.inviteCode,
        };
        return signInExternally(command, assertion, newcomer, device);
      });
      return presentSignIn(call, outcome);
    },
  }),

  route('DELETE /api/Authentication/external-login/{provider}', {
    summary: 'Unlink a provider',
    description: 'Ends every other session.',
    access: 'User',
    params: { provider },
    reply: noContent,
    handle: ({ command, caller, params }) => unlinkProvider(command, caller, params.provider),
  }),
];
