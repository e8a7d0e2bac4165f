import { z } from 'zod';
import { conflict, forbidden, notFound } from '../refusal.ts';
import { type Aggregate, type EventOf, event, id } from '../schema.ts';
import type { Privacy } from './group.ts';

export const STATUSES = ['None', 'Requested', 'Invited', 'Member', 'Banned'] as const;
export type Status = (typeof STATUSES)[number];

/** Lowest first: a role's index is its rank. */
export const ROLES = ['Member', 'Moderator', 'Admin', 'Owner'] as const;
export type Role = (typeof ROLES)[number];
export const rankOf = (role: Role): number => ROLES.indexOf(role);
/** The site's staff outrank everyone in a group. */
export const STAFF_RANK = ROLES.length;

/** Whose posts a member is told of. `Off` also silences what a group tells its moderators. */
export const NOTIFICATION_LEVELS = ['All', 'Friends', 'Off'] as const;
export type NotificationLevel = (typeof NOTIFICATION_LEVELS)[number];

export const MOST_GROUPS = 1000;

export const stream = ({ groupId, memberId }: Ids): Aggregate<State, Event> => ({
  name: `membership-${groupId}_${memberId}`,
  initial: OUTSIDE,
  evolve,
});

const ids = { groupId: id, memberId: id };
export type Ids = z.output<z.ZodObject<typeof ids>>;
/** `byId` is whoever did it for or to the member. */
const act = { ...ids, byId: id.optional() };
type Act = z.output<z.ZodObject<typeof act>>;
const role = z.enum(ROLES);

export const events = {
  MembershipRequested: event({ summary: 'A member asked to join a group.', facts: ids }),
  MembershipOffered: event({ summary: 'A member was invited to a group.', facts: act }),
  MembershipDeclined: event({
    summary: 'A request or invitation to join a group was withdrawn or turned down.',
    facts: act,
  }),
  MembershipBegan: event({
    summary: 'A member joined a group, or was let in by `byId`.',
    facts: { ...act, role },
  }),
  MembershipEnded: event({ summary: 'A member left a group, or was removed by `byId`.', facts: act }),
  MembershipBanned: event({ summary: 'A member was banned from a group.', facts: act }),
  MembershipUnbanned: event({ summary: 'A ban from a group was lifted.', facts: act }),
  MembershipRoleChanged: event({
    summary:
      "A member's role in a group changed. With `formerOwnerId`, this begins a handover, and `replaces` is the role that they had.",
    facts: { ...act, role, formerOwnerId: id.optional(), replaces: role.optional() },
  }),
  MembershipNotificationsSet: event({
    summary: 'A member chose how much to hear from a group.',
    facts: { ...ids, level: z.enum(NOTIFICATION_LEVELS) },
  }),
};
export type Event = EventOf<typeof events>;

export interface State {
  readonly status: Status;
  readonly role: Role;
  readonly level: NotificationLevel;
}

const OUTSIDE: State = { status: 'None', role: 'Member', level: 'All' };

function evolve(state: State, { type, data }: Event): State {
  switch (type) {
    case 'MembershipRequested':
      return { ...OUTSIDE, status: 'Requested' };
    case 'MembershipOffered':
      return { ...OUTSIDE, status: 'Invited' };
    case 'MembershipBanned':
      return { ...OUTSIDE, status: 'Banned' };
    case 'MembershipBegan':
    case 'MembershipRoleChanged':
      return { ...state, status: 'Member', role: data.role };
    case 'MembershipNotificationsSet':
      return { ...state, level: data.level };
    default:
      return OUTSIDE;
  }
}

const begin = (act: Act, role: Role = 'Member'): Event[] => [
  { type: 'MembershipBegan', data: { ...act, role } },
];

function end({ status }: State, data: Act): Event[] {
  if (status === 'Member') return [{ type: 'MembershipEnded', data }];
  return status === 'Requested' || status === 'Invited' ? [{ type: 'MembershipDeclined', data }] : [];
}

function requireNotOwner({ role }: State): void {
  if (role === 'Owner') throw conflict('A group needs its owner. Make another member the owner first.');
}

function requireOutranked(state: State, actorRank: number): void {
  if (rankOf(state.role) >= actorRank) throw forbidden('You can do this only to those below your own role.');
  requireNotOwner(state);
}

export const beginAsOwner = ({ status }: State, ids: Ids): Event[] =>
  status === 'None' ? begin(ids, 'Owner') : [];

export function join({ status }: State, ids: Ids, privacy: Privacy): Event[] {
  if (status === 'Member') return [];
  if (status === 'Banned') throw forbidden('You are banned from this group.');
  if (status === 'Invited' || privacy === 'Public') return begin(ids);
  if (privacy === 'Secret') throw forbidden('Only the invited can join this group.');
  return status === 'Requested' ? [] : [{ type: 'MembershipRequested', data: ids }];
}

export function leave(state: State, ids: Ids): Event[] {
  requireNotOwner(state);
  return end(state, ids);
}

/** Inviting someone who has asked to join lets them in. */
export function invite({ status }: State, act: Act): Event[] {
  if (status === 'Member') throw conflict('They are in this group already.');
  if (status === 'Banned') throw conflict('They cannot be invited to this group.');
  if (status === 'Requested') return begin(act);
  return status === 'Invited' ? [] : [{ type: 'MembershipOffered', data: act }];
}

export function answerRequest(state: State, act: Act, isApproved: boolean): Event[] {
  if (state.status !== 'Requested') throw notFound('Request');
  return isApproved ? begin(act) : end(state, act);
}

/** Also takes back an invitation. */
export function remove(state: State, act: Act, actorRank: number): Event[] {
  if (state.status === 'None' || state.status === 'Banned') throw notFound('Member');
  requireOutranked(state, actorRank);
  return end(state, act);
}

export function ban(state: State, act: Act, actorRank: number): Event[] {
  if (act.byId === act.memberId) throw forbidden('You cannot ban yourself.');
  requireOutranked(state, actorRank);
  return state.status === 'Banned' ? [] : [...end(state, act), { type: 'MembershipBanned', data: act }];
}

export function unban({ status }: State, act: Act): Event[] {
  return status === 'Banned' ? [{ type: 'MembershipUnbanned', data: act }] : [];
}

/** With no question of rank: for the steps of a handover. */
export function assignRole(state: State, act: Act, role: Role): Event[] {
  if (state.status !== 'Member') throw notFound('Member');
  return state.role === role ? [] : [{ type: 'MembershipRoleChanged', data: { ...act, role } }];
}

export function takeOver(state: State, act: Act, formerOwnerId: string): Event[] {
  if (state.status !== 'Member') throw notFound('Member');
  if (state.role === 'Owner') return [];
  return [
    { type: 'MembershipRoleChanged', data: { ...act, role: 'Owner', formerOwnerId, replaces: state.role } },
  ];
}

/** Anyone but the owner may step down. */
export function changeRole(state: State, act: Act, role: Exclude<Role, 'Owner'>, actorRank: number): Event[] {
  if (act.byId === act.memberId) requireNotOwner(state);
  else requireOutranked(state, actorRank);
  if (rankOf(role) >= actorRank) throw forbidden('You can give only roles below your own.');
  return assignRole(state, act, role);
}

export function setNotifications(state: State, ids: Ids, level: NotificationLevel): Event[] {
  if (state.status !== 'Member') throw forbidden('Only its members hear from a group.');
  return state.level === level ? [] : [{ type: 'MembershipNotificationsSet', data: { ...ids, level } }];
}

/** For a closed account. An owner stays unless the group has been passed on. */
export function dissolve(state: State, ids: Ids, isPassedOn: boolean): Event[] {
  return state.role === 'Owner' && !isPassedOn ? [] : [...end(state, ids), ...unban(state, ids)];
}
