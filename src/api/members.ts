import { requireProfile } from '../projections/members/queries.ts';
import { preferencesOf } from '../projections/notifications/queries.ts';
import { ok } from './http/replies.ts';
import { type Route, route } from './http/route.ts';
import { OwnProfile, Profile, presentProfile } from './shapes/members.ts';

export const memberRoutes: Route[] = [
  route('GET /api/Authentication/me', {
    summary: "The caller's own profile",
    access: 'User',
    reply: ok(OwnProfile),
    async handle(call) {
      const { view, caller } = call;
      const [member, { timeZone }] = await Promise.all([
        requireProfile(view, caller.id),
        preferencesOf(view.db, caller.id),
      ]);
      return {
        ...presentProfile(call, member),
        email: member.email,
        emailVerified: false,
        roles: [...caller.roles],
        twoFactorEnabled: false,
        dateOfBirth: member.date_of_birth,
        timeZone,
      };
    },
  }),

  route('GET /api/Authentication/user/{userId}', {
    summary: "A member's profile",
    access: 'User',
    reply: ok(Profile),
    handle: async (call) => presentProfile(call, await requireProfile(call.view, call.params.userId)),
  }),
];
