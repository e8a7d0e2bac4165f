import { z } from 'zod';
import { ROLES } from '../../domain/roles.ts';
import { earlier, MINUTE } from '../../platform/clock.ts';
import type { PersonRow } from '../../projections/graph/queries.ts';
import { cardOfRow, type MemberCard, type ProfileRow } from '../../projections/members/queries.ts';
import { id, timestamp } from './fields.ts';
import type { Stage } from './stage.ts';

export const UserSummary = z
  .object({ id, fullName: z.string(), username: z.string(), profilePicture: z.url().nullable() })
  .meta({ id: 'UserSummary' });

export function presentUser(
  _stage: Stage,
  { id, fullName, username }: MemberCard,
): z.output<typeof UserSummary> {
  return { id, fullName, username, profilePicture: null };
}

export function presentUsers(
  stage: Stage,
  cards: readonly MemberCard[] | null,
): z.output<typeof UserSummary>[] {
  return cards?.map((card) => presentUser(stage, card)) ?? [];
}

export const Profile = UserSummary.extend({
  firstName: z.string(),
  lastName: z.string(),
  avatarUrl: z.url().nullable(),
  wallpaperUrl: z.url().nullable(),
  bio: z.string().nullable(),
  location: z.string().nullable(),
  createdAt: timestamp,
  friendsCount: z.int(),
  followersCount: z.int(),
  followingCount: z.int(),
  postsCount: z.int(),
}).meta({ id: 'Profile' });

export function presentProfile(stage: Stage, member: ProfileRow): z.output<typeof Profile> {
  const summary = presentUser(stage, cardOfRow(member));
  return {
    ...summary,
    firstName: member.first_name,
    lastName: member.last_name,
    avatarUrl: summary.profilePicture,
    wallpaperUrl: null,
    bio: member.bio,
    location: member.location,
    createdAt: member.created_at,
    friendsCount: member.friends_count,
    followersCount: member.followers_count,
    followingCount: member.following_count,
    postsCount: member.posts_count,
  };
}

export const OwnProfile = Profile.extend({
  email: z.string(),
  emailVerified: z.boolean(),
  roles: z.array(z.enum(ROLES)),
  twoFactorEnabled: z.boolean(),
  dateOfBirth: z.iso.date().nullable(),
  timeZone: z.string(),
}).meta({ id: 'OwnProfile' });

export const PEOPLE_ORDER = { sortBy: ['createdAt', 'userName'] } as const;

const ACTIVE_FOR_MS = 5 * MINUTE;

export const FriendItem = z
  .object({
    id,
    userName: z.string(),
    firstName: z.string(),
    lastName: z.string(),
    fullName: z.string(),
    email: z.string().nullable().meta({ description: "Only for the caller's own friends." }),
    avatarUrl: z.url().nullable(),
    createdAt: timestamp,
    lastActiveAt: timestamp.nullable().meta({ description: "Only for the caller's own friends." }),
    isActive: z.boolean(),
    location: z.string().nullable(),
  })
  .meta({ id: 'FriendItem' });

export function presentPerson({ view }: Stage, person: PersonRow): z.output<typeof FriendItem> {
  const { is_friend, last_active_at } = person;
  return {
    id: person.id,
    userName: person.username,
    firstName: person.first_name,
    lastName: person.last_name,
    fullName: person.full_name,
    email: is_friend ? person.email : null,
    avatarUrl: null,
    createdAt: person.created_at,
    lastActiveAt: is_friend ? last_active_at : null,
    isActive: is_friend && new Date(last_active_at) > earlier(view.now, ACTIVE_FOR_MS),
    location: person.location,
  };
}
