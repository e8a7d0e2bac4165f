import { z } from 'zod';
import { ROLES } from '../domain/accounts/roles.ts';
import { cardOfRow, type MemberCard, type ProfileRow } from '../projections/accounts/queries.ts';
import type { PersonRow } from '../projections/friendships/queries.ts';
import { RELATIONSHIP_STATUSES } from '../projections/friendships/standing-queries.ts';
import type { ViewContext } from './context.ts';
import { id, timestamp } from './fields.ts';
import { mediaUrl } from './media.ts';

export const UserSummary = z
  .object({ id, fullName: z.string(), username: z.string(), profilePicture: z.url().nullable() })
  .meta({ id: 'UserSummary' });

export function presentUser(
  context: ViewContext,
  { id, fullName, username, avatarId }: MemberCard,
): z.output<typeof UserSummary> {
  return {
    id,
    fullName,
    username,
    profilePicture: avatarId && mediaUrl(context, avatarId, 'thumbnail', { isPublic: true }),
  };
}

export function presentUsers(
  context: ViewContext,
  cards: readonly MemberCard[] | null,
): z.output<typeof UserSummary>[] {
  return cards?.map((card) => presentUser(context, card)) ?? [];
}

export const Relationship = z
  .object({
    status: z.enum(RELATIONSHIP_STATUSES),
    friendshipId: z.int().nullable().meta({ description: 'Of the pending request, if there is one.' }),
    isFollowing: z.boolean(),
    isFollowedBy: z.boolean(),
    isMuted: z.boolean().meta({ description: 'By the caller. Nobody is told that they are muted.' }),
  })
  .meta({ id: 'Relationship' });

export const standingFields = { relationship: Relationship, mutualFriendsCount: z.int() };

export const Profile = UserSummary.extend({
  ...standingFields,
  firstName: z.string(),
  lastName: z.string(),
  avatarUrl: z.url().nullable(),
  wallpaperUrl: z.url().nullable(),
  bio: z.string().nullable(),
  location: z.string().nullable(),
  work: z.string().nullable(),
  education: z.string().nullable(),
  website: z.string().nullable(),
  createdAt: timestamp,
  friendsCount: z.int(),
  followersCount: z.int(),
  followingCount: z.int(),
  canSeeFriends: z.boolean(),
  postsCount: z.int(),
}).meta({ id: 'Profile' });

export function presentProfile(context: ViewContext, member: ProfileRow): z.output<typeof Profile> {
  const summary = presentUser(context, cardOfRow(member));
  const about = (detail: string | null): string | null => (member.shown.about ? detail : null);
  return {
    ...summary,
    firstName: member.first_name,
    lastName: member.last_name,
    avatarUrl: summary.profilePicture,
    wallpaperUrl:
      member.wallpaper_id && mediaUrl(context, member.wallpaper_id, 'display', { isPublic: true }),
    bio: member.bio,
    location: about(member.location),
    work: about(member.work),
    education: about(member.education),
    website: about(member.website),
    createdAt: member.created_at,
    friendsCount: member.friends_count,
    followersCount: member.followers_count,
    followingCount: member.following_count,
    canSeeFriends: member.can_see_friends,
    postsCount: member.posts_count,
    relationship: member.relationship,
    mutualFriendsCount: member.mutualFriendsCount,
  };
}

export const OwnProfile = Profile.extend({
  email: z.string(),
  emailVerified: z.boolean(),
  roles: z.array(z.enum(ROLES)),
  twoFactorEnabled: z.boolean(),
  hasPassword: z.boolean(),
  linkedProviders: z.array(z.string()),
  impersonatorId: id.nullable(),
  dateOfBirth: z.iso.date().nullable(),
  timeZone: z.string(),
}).meta({ id: 'OwnProfile' });

export const PEOPLE_ORDER = { sortBy: ['createdAt', 'userName'] } as const;

export const FriendItem = z
  .object({
    id,
    userName: z.string(),
    firstName: z.string(),
    lastName: z.string(),
    fullName: z.string(),
    email: z
      .string()
      .nullable()
      .meta({ description: "Only for the caller's own friends, unless they hide it." }),
    avatarUrl: z.url().nullable(),
    createdAt: timestamp,
    lastActiveAt: timestamp
      .nullable()
      .meta({ description: "Only for the caller's own friends, unless they hide it." }),
    isActive: z.boolean(),
    location: z.string().nullable(),
  })
  .meta({ id: 'FriendItem' });

export function presentPerson(context: ViewContext, person: PersonRow): z.output<typeof FriendItem> {
  const { shown, last_active_at, online_until } = person;
  return {
    id: person.id,
    userName: person.username,
    firstName: person.first_name,
    lastName: person.last_name,
    fullName: person.full_name,
    email: shown.email ? person.email : null,
    avatarUrl: presentUser(context, cardOfRow(person)).profilePicture,
    createdAt: person.created_at,
    lastActiveAt: shown.presence ? last_active_at : null,
    isActive: shown.presence && online_until !== null && new Date(online_until) > context.view.now,
    location: shown.about ? person.location : null,
  };
}
