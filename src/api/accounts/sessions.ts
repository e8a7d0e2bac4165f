import { z } from 'zod';
import { hashPassword, register } from '../../commands/accounts/members.ts';
import { requireNotImpersonated } from '../../commands/accounts/proof.ts';
import {
  endSession,
  endSessions,
  listSessions,
  MOST_SESSIONS_LISTED,
  refreshSession,
  startSession,
} from '../../commands/accounts/sessions.ts';
import { logIn } from '../../commands/accounts/sign-in.ts';
import { awaitsApproval } from '../../commands/accounts/sign-ups.ts';
import { completeNames } from '../../domain/accounts/member.ts';
import { invalid } from '../../domain/refusal.ts';
import { generous, setApart } from '../../operations/admission.ts';
import type { Bucket } from '../../platform/cluster/rate-limits.ts';
import type { Settings } from '../../platform/settings.ts';
import { presentUser, UserSummary } from '../../wire/accounts.ts';
import {
  calendarDate,
  email,
  filledText,
  flag,
  id,
  label,
  nameOrBlank,
  text,
  timestamp,
  timeZone,
  username,
} from '../../wire/fields.ts';
import { newPassword } from '../../wire/passwords.ts';
import { created, done, noContent, ok } from '../http/replies.ts';
import { type Route, route } from '../http/route.ts';
import { inviteCode, requireOldEnough } from './fields.ts';
import { presentSession, presentSignIn, Session, SignIn } from './shapes.ts';

const SessionItem = z
  .object({
    id,
    createdAt: timestamp,
    refreshedAt: timestamp,
    expiresAt: timestamp,
    userAgent: z.string().nullable(),
    ipAddress: z.string().nullable(),
    isCurrent: z.boolean(),
    isImpersonation: z.boolean(),
  })
  .meta({ id: 'SessionItem' });

/** An allowance like that of login, counted apart. */
export const likeLogin =
  (name: string) =>
  (settings: Settings): Bucket => ({ name, limit: settings.RATE_LIMIT_LOGIN, seconds: 60 });

export const sessionRoutes: Route[] = [
  route('POST /api/Authentication/register', {
    summary: 'Sign up',
    description:
      'Give `firstName` and `lastName`, or `fullName`. Where sign-ups need approval, there is no session yet.',
    access: 'public',
    body: (settings) =>
      z.object({
        email,
        password: newPassword,
        username: username(settings.MAX_USERNAME_LENGTH),
        firstName: nameOrBlank(100).optional(),
        lastName: nameOrBlank(100).optional(),
        fullName: nameOrBlank(200).optional(),
        dateOfBirth: calendarDate.optional(),
        timeZone: timeZone.optional(),
        inviteCode,
      }),
    reply: created(z.union([Session, z.object({ awaitsApproval: z.literal(true), user: UserSummary })])),
    async handle(call) {
      const { password, inviteCode, ...given } = call.body;
      const names = completeNames(given);
      if (names.fullName === '') throw invalid('fullName', 'Give firstName and lastName, or fullName.');
      requireOldEnough(call, given.dateOfBirth);
      const arrival = { address: call.device.address, inviteCode };
      const memberId = await register(
        call.command,
        { ...given, ...names },
        await hashPassword(password),
        arrival,
      );
      if (await awaitsApproval(call.command, memberId)) {
        const card = { id: memberId, fullName: names.fullName, username: given.username, avatarId: null };
        return { awaitsApproval: true as const, user: presentUser(call, card) };
      }
      return presentSession(call, await startSession(call.command, memberId, call.device));
    },
  }),

  route('POST /api/Authentication/login', {
    summary: 'Sign in',
    description:
      'With two-factor sign-in on, this gives a `twoFactorToken` for `verify-2fa`, and no session.',
    access: 'public',
    rateLimit: likeLogin('login'),
    body: z.object({ email: label(254), password: text(256).min(1, 'This cannot be empty.') }),
    reply: ok(SignIn),
    handle: async (call) =>
      presentSignIn(call, await logIn(call.command, call.body.email, call.body.password, call.device)),
  }),

  route('POST /api/Authentication/refresh-token', {
    summary: 'Get a new access token',
    description:
      'Keep the new refresh token: once it has been used, the old one ends the session if it is seen again.',
    access: 'public',
    rateLimit: generous('refresh'),
    body: z.object({ refreshToken: filledText(2000) }),
    reply: ok(Session),
    handle: async (call) => presentSession(call, await refreshSession(call.command, call.body.refreshToken)),
  }),

  route('POST /api/Authentication/logout', {
    summary: 'End this session, or all of them',
    access: 'User',
    rateLimit: setApart('sessions'),
    body: z.object({
      allDevices: flag.default(false),
      refreshToken: text(2000).optional().describe('Not needed: the access token names the session.'),
    }),
    reply: done('Signed out.'),
    handle({ command, caller, body: { allDevices } }) {
      if (allDevices) requireNotImpersonated(caller);
      return endSessions(command.services, {
        memberId: caller.id,
        only: allDevices ? undefined : caller.sessionId,
      });
    },
  }),

  route('GET /api/Authentication/sessions', {
    summary: "The caller's open sessions",
    description: `The ${MOST_SESSIONS_LISTED} that were refreshed last.`,
    access: 'User',
    rateLimit: setApart('sessions'),
    reply: ok(z.array(SessionItem)),
    async handle({ command, caller }) {
      const sessions = await listSessions(command, caller.id);
      return sessions.map((session) => ({ ...session, isCurrent: session.id === caller.sessionId }));
    },
  }),

  route('DELETE /api/Authentication/sessions/{id}', {
    summary: 'End one session',
    access: 'User',
    rateLimit: setApart('sessions'),
    reply: noContent,
    handle({ command, caller, params }) {
      requireNotImpersonated(caller);
      return endSession(command, caller.id, params.id);
    },
  }),
];
