import { z } from 'zod';
import { exitImpersonation, impersonate } from '../../commands/accounts/impersonation.ts';
import { guid, label } from '../../wire/fields.ts';
import { ok } from '../http/replies.ts';
import { type Route, route } from '../http/route.ts';
import { presentSession, Session } from './shapes.ts';

const Pass = Session.omit({ refreshToken: true }).meta({ id: 'Pass' });

export const impersonationRoutes: Route[] = [
  route('POST /api/Authentication/impersonate', {
    summary: 'Act as a member for a short while',
    description: 'Never as an admin. Every event that the token causes names the admin too.',
    access: 'Admin',
    body: z.object({ userId: guid, reason: label(500) }),
    reply: ok(Pass),
    handle: async (call) =>
      presentSession(call, await impersonate(call.command, call.caller, call.body.userId, call.body.reason)),
  }),

  route('POST /api/Authentication/exit-impersonation', {
    summary: "End an impersonation, and get a token for the admin's own session",
    access: 'User',
    reply: ok(Pass),
    handle: async (call) => presentSession(call, await exitImpersonation(call.command, call.caller)),
  }),
];
