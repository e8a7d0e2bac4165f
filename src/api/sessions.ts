import { z } from 'zod';
import { hashPassword, register } from '../commands/members.ts';
import { endSessions, type Grant, logIn, refreshSession, startSession } from '../commands/sessions.ts';
import { completeNames } from '../domain/members.ts';
import { invalid } from '../domain/refusal.ts';
import { cardOfRow, requireMember } from '../projections/members/queries.ts';
import { created, done, ok } from './http/replies.ts';
import { type Route, route } from './http/route.ts';
import {
  calendarDate,
  email,
  filledText,
  flag,
  label,
  newPassword,
  text,
  timeZone,
  username,
} from './shapes/fields.ts';
import { presentUser, UserSummary } from './shapes/members.ts';
import type { Stage } from './shapes/stage.ts';

export const Session = z
  .object({ token: z.string(), refreshToken: z.string(), expiresIn: z.int(), user: UserSummary })
  .meta({ id: 'Session' });

export async function presentSession(
  stage: Stage,
  { memberId, ...grant }: Grant,
): Promise<z.output<typeof Session>> {
  const member = await requireMember({ ...stage.view, viewerId: memberId }, memberId);
  return { ...grant, user: presentUser(stage, cardOfRow(member)) };
}

export const sessionRoutes: Route[] = [
  route('POST /api/Authentication/register', {
    summary: 'Sign up',
    description: 'Give `firstName` and `lastName`, or `fullName`.',
    access: 'public',
    body: (settings) =>
      z.object({
        email,
        password: newPassword,
        username: username(settings.MAX_USERNAME_LENGTH),
        firstName: text(100).trim().optional(),
        lastName: text(100).trim().optional(),
        fullName: text(200).trim().optional(),
        dateOfBirth: calendarDate.optional(),
        timeZone: timeZone.optional(),
      }),
    reply: created(Session),
    async handle(call) {
      const { password, ...given } = call.body;
      const names = completeNames(given);
      if (names.fullName === '') throw invalid('fullName', 'Give firstName and lastName, or fullName.');
      if (given.dateOfBirth && new Date(given.dateOfBirth) > call.view.now) {
        throw invalid('dateOfBirth', 'This is in the future.');
      }
      const memberId = await register(call.command, { ...given, ...names }, await hashPassword(password));
      return presentSession(call, await startSession(call.command, memberId, call.device));
    },
  }),

  route('POST /api/Authentication/login', {
    summary: 'Sign in',
    access: 'public',
    rateLimit: (settings) => ({ name: 'login', limit: settings.RATE_LIMIT_LOGIN, seconds: 60 }),
    body: z.object({ email: label(254), password: text(256).min(1, 'This cannot be empty.') }),
    reply: ok(Session),
    handle: async (call) =>
      presentSession(call, await logIn(call.command, call.body.email, call.body.password, call.device)),
  }),

  route('POST /api/Authentication/refresh-token', {
    summary: 'Get a new access token',
    description:
      'Keep the new refresh token: once it has been used, the old one ends the session if it is seen again.',
    access: 'public',
    body: z.object({ refreshToken: filledText(2000) }),
    reply: ok(Session),
    handle: async (call) => presentSession(call, await refreshSession(call.command, call.body.refreshToken)),
  }),

  route('POST /api/Authentication/logout', {
    summary: 'End this session, or all of them',
    access: 'User',
    body: z.object({ allDevices: flag.default(false) }),
    reply: done('Signed out.'),
    handle: ({ command, caller, body }) =>
      endSessions(command.services, {
        memberId: caller.id,
        only: body.allDevices ? undefined : caller.sessionId,
      }),
  }),
];
