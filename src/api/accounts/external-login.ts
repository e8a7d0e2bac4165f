import { z } from 'zod';
import {
  linkProvider,
  type Newcomer,
  requireAssertion,
  signInExternally,
  unlinkProvider,
} from '../../commands/accounts/external-login.ts';
import type { Assertion } from '../../platform/oidc.ts';
import { noContent, ok } from '../http/replies.ts';
import { type Route, route } from '../http/route.ts';
import { email, flag, label, timeZone, username } from '../shapes/fields.ts';
import { UserSummary } from '../shapes/members.ts';
import { presentSession, presentSignIn, SignIn } from '../shapes/sessions.ts';
import { idToken } from './fields.ts';

const provider = label(100).toLowerCase();
const Linked = z.object({ linked: z.literal(true), provider: z.string(), user: UserSummary });

/** A claim that would not pass as input counts as absent. */
function newcomerFrom({ claims }: Assertion): Newcomer {
  return {
    email: email.safeParse(claims.email).data,
    isEmailVerified: flag.safeParse(claims.email_verified).data ?? false,
    firstName: label(100).safeParse(claims.given_name).data,
    lastName: label(100).safeParse(claims.family_name).data,
    fullName: label(200).safeParse(claims.name).data,
    nickname: label(200).safeParse(claims.preferred_username).data,
    timeZone: timeZone.safeParse(claims.zoneinfo).data,
  };
}

export const externalLoginRoutes: Route[] = [
  route('POST /api/Authentication/external-login', {
    summary: 'Sign in or up with an OpenID Connect provider, or link one',
    description:
      'With a token, this links the provider to the caller. `username` counts only for a new account.',
    access: 'optional',
    body: (settings) =>
      z.object({ provider, idToken, username: username(settings.MAX_USERNAME_LENGTH).optional() }),
    reply: ok(z.union([SignIn, Linked])),
    async handle(call) {
      const { command, caller, body, device } = call;
      const assertion = await requireAssertion(command, body.provider, body.idToken);
      if (caller) {
        await linkProvider(command, caller, assertion);
        return presentSession(call, { memberId: caller.id, linked: true as const, provider: body.provider });
      }
      const newcomer = { ...newcomerFrom(assertion), username: body.username };
      return presentSignIn(call, await signInExternally(command, assertion, newcomer, device));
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
