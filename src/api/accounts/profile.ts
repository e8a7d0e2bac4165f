import { z } from 'zod';
import { signInMethods } from '../../commands/accounts/credentials.ts';
import { updateProfile } from '../../commands/accounts/profile.ts';
import { found } from '../../domain/refusal.ts';
import { idsOfUsernames, requireProfile } from '../../projections/accounts/queries.ts';
import { preferencesOf } from '../../projections/notifications/queries.ts';
import { OwnProfile, Profile, presentProfile } from '../../wire/accounts.ts';
import {
  calendarDate,
  displayName,
  label,
  nameOrBlank,
  text,
  timeZone,
  username,
} from '../../wire/fields.ts';
import { ok } from '../http/replies.ts';
import { type Call, type Route, route } from '../http/route.ts';
import { requireOldEnough } from './fields.ts';

const ONLY_WHAT_IS_SENT = 'Changes only the fields that are sent. Empty text clears one.';

/** Empty text becomes null, which clears the field. */
function clearable(schema: z.ZodType<string>): z.ZodType<string | null> {
  const isEmpty = (value: unknown): boolean => typeof value === 'string' && value.trim() === '';
  return z.preprocess((value) => (isEmpty(value) ? null : value), schema.nullable());
}

/** Clients make a link of it, so no other scheme may pass. People leave the scheme out. */
const website = label(500)
  .transform((address) => (/^[a-z][a-z0-9+.-]*:(?!\d)/i.test(address) ? address : `https://${address}`))
  .pipe(z.url({ protocol: /^https?$/, hostname: /\./, error: 'This must be a web address.' }));

async function ownProfile(
  call: Call<unknown, unknown, unknown, 'User'>,
): Promise<z.output<typeof OwnProfile>> {
  const { view, caller, command } = call;
  const [member, preferences, credentials] = await Promise.all([
    requireProfile(view, caller.id),
    preferencesOf(view.db, caller.id),
    signInMethods(command.services, caller.id),
  ]);
  return {
    ...presentProfile(call, member),
    ...credentials,
    email: member.email,
    emailVerified: member.email_verified,
    roles: [...caller.roles],
    impersonatorId: caller.impersonatorId ?? null,
    dateOfBirth: member.date_of_birth,
    timeZone: preferences.timeZone,
  };
}

export const memberRoutes: Route[] = [
  route('GET /api/Authentication/me', {
    summary: "The caller's own profile",
    access: 'User',
    reply: ok(OwnProfile),
    handle: ownProfile,
  }),

  route('GET /api/Authentication/user/{userId}', {
    summary: "A member's profile",
    access: 'User',
    reply: ok(Profile),
    handle: async (call) => presentProfile(call, await requireProfile(call.view, call.params.userId)),
  }),

  route('GET /api/Authentication/user/by-username/{username}', {
    summary: "A member's profile, by username",
    access: 'User',
    params: { username: label(200) },
    reply: ok(Profile),
    async handle(call) {
      const name = call.params.username.normalize('NFKC').replace(/^@/, '').toLowerCase();
      const [id] = await idsOfUsernames(call.view, [name]);
      return presentProfile(call, await requireProfile(call.view, found(id, 'Member')));
    },
  }),

  route('PUT /api/Authentication/update-profile', {
    summary: 'Change names, username, bio or time zone',
    description: ONLY_WHAT_IS_SENT,
    access: 'User',
    body: (settings) =>
      z
        .object({
          firstName: displayName(100),
          lastName: nameOrBlank(100),
          fullName: displayName(200),
          username: username(settings.MAX_USERNAME_LENGTH),
          bio: clearable(text(1000)),
          timeZone,
        })
        .partial(),
    reply: ok(OwnProfile),
    async handle(call) {
      await updateProfile(call.command, call.body);
      return ownProfile(call);
    },
  }),

  route('PUT /api/Authentication/update-about-info', {
    summary: 'Change location, work, education, website or date of birth',
    description: ONLY_WHAT_IS_SENT,
    access: 'User',
    body: z
      .object({
        location: clearable(label(200)),
        work: clearable(label(200)),
        education: clearable(label(200)),
        website: clearable(website),
        dateOfBirth: clearable(calendarDate),
      })
      .partial(),
    reply: ok(OwnProfile),
    async handle(call) {
      requireOldEnough(call, call.body.dateOfBirth);
      await updateProfile(call.command, call.body);
      return ownProfile(call);
    },
  }),
];
