import { z } from 'zod';
import { type Writing, writing } from '../moderation/targets.ts';
import { forbidden, found, invalid, notFound } from '../refusal.ts';
import { type Aggregate, type EventOf, event, id, memberKey } from '../schema.ts';

/** Highest first. */
export const ROLES = ['Owner', 'Admin', 'Member'] as const;
export type Role = (typeof ROLES)[number];

/** A group's name and members. Its messages have streams of their own. */
export const stream = (conversationId: string): Aggregate<State, Event> => ({
  name: `group-${conversationId}`,
  initial: { roles: new Map(), leavers: new Map() },
  evolve,
});

/** `byId` made the change. */
const ids = { conversationId: id, byId: id };
export type Ids = z.output<z.ZodObject<typeof ids>>;

/** A name is its writer's text, and goes with their account. */
const name = { fields: { name: z.string() }, key: ({ byId }: Ids) => memberKey(byId) };

const forOthers = ({ byId, name }: Ids & { name?: string }): Writing =>
  writing('Member', byId, byId, { name });

export const events = {
  GroupCreated: event({
    summary: 'A member started a group conversation, as its owner, with the others in `memberIds`.',
    facts: { ...ids, memberIds: z.array(id) },
    personal: name,
    forOthers,
  }),
  GroupRenamed: event({ summary: 'A group was given a new name.', facts: ids, personal: name, forOthers }),
  GroupMembersAdded: event({
    summary: 'Members were added to a group.',
    facts: { ...ids, memberIds: z.array(id) },
  }),
  GroupRejoinOffered: event({
    summary:
      'Members who had left a group conversation were invited back. They are in it only once they accept.',
    facts: { ...ids, memberIds: z.array(id) },
  }),
  GroupMemberRemoved: event({
    summary: 'A member left a group, or was removed from it.',
    facts: { ...ids, memberId: id },
  }),
  GroupRoleChanged: event({
    summary: "A member's role in a group changed.",
    facts: { ...ids, memberId: id, role: z.enum(ROLES) },
  }),
};
export type Event = EventOf<typeof events>;

export interface State {
  readonly name?: string;
  /** In the order of joining. */
  readonly roles: ReadonlyMap<string, Role>;
  /** Those who went of their own accord. */
  readonly leavers: ReadonlyMap<string, 'left' | 'invited'>;
}

function evolve(state: State, { type, data }: Event): State {
  const roles = new Map(state.roles);
  const leavers = new Map(state.leavers);
  if (type === 'GroupCreated') roles.set(data.byId, 'Owner');
  if (type === 'GroupCreated' || type === 'GroupMembersAdded')
    for (const memberId of data.memberIds) {
      roles.set(memberId, 'Member');
      leavers.delete(memberId);
    }
  if (type === 'GroupRejoinOffered') for (const memberId of data.memberIds) leavers.set(memberId, 'invited');
  if (type === 'GroupMemberRemoved') {
    roles.delete(data.memberId);
    if (data.memberId === data.byId) leavers.set(data.memberId, 'left');
  }
  if (type === 'GroupRoleChanged') roles.set(data.memberId, data.role);
  return {
    roles,
    leavers,
    name: type === 'GroupCreated' || type === 'GroupRenamed' ? data.name : state.name,
  };
}

const roleOfActor = ({ roles }: State, { byId }: Ids): Role => found(roles.get(byId), 'Conversation');

function requireRoom(size: number, most: number): void {
  if (size > most) throw invalid('memberIds', `A group can have ${most} members.`);
}

export function create(
  state: State,
  ids: Ids,
  name: string,
  invited: readonly string[],
  most: number,
): Event[] {
  if (state.roles.size > 0) return [];
  const memberIds = [...new Set(invited)].filter((memberId) => memberId !== ids.byId);
  requireRoom(memberIds.length + 1, most);
  return [{ type: 'GroupCreated', data: { ...ids, name, memberIds } }];
}

export function rename(state: State, ids: Ids, name: string): Event[] {
  if (roleOfActor(state, ids) === 'Member') throw forbidden("Only a group's owner and admins can rename it.");
  return state.name === name ? [] : [{ type: 'GroupRenamed', data: { ...ids, name } }];
}

/** Whoever left is not put back, but invited, and that only once. */
export function add(state: State, ids: Ids, invited: readonly string[], most: number): Event[] {
  if (roleOfActor(state, ids) === 'Member')
    throw forbidden("Only a group's owner and admins can add members.");
  const outsiders = [...new Set(invited)].filter((memberId) => !state.roles.has(memberId));
  const added = outsiders.filter((memberId) => !state.leavers.has(memberId));
  const askedBack = outsiders.filter((memberId) => state.leavers.get(memberId) === 'left');
  const events: Event[] = [];
  if (added.length > 0) {
    requireRoom(state.roles.size + added.length, most);
    events.push({ type: 'GroupMembersAdded', data: { ...ids, memberIds: added } });
  }
  if (askedBack.length > 0)
    events.push({ type: 'GroupRejoinOffered', data: { ...ids, memberIds: askedBack } });
  return events;
}

export function rejoin(state: State, ids: Ids, most: number): Event[] {
  if (state.leavers.get(ids.byId) !== 'invited' || state.roles.size === 0) throw notFound('Conversation');
  requireRoom(state.roles.size + 1, most);
  return [{ type: 'GroupMembersAdded', data: { ...ids, memberIds: [ids.byId] } }];
}

const roleChange = (ids: Ids, memberId: string, role: Role): Event => ({
  type: 'GroupRoleChanged',
  data: { ...ids, memberId, role },
});

/** An owner hands over to the admin who joined first, or else to the member who did. */
function leave(state: State, ids: Ids): Event[] {
  const left: Event = { type: 'GroupMemberRemoved', data: { ...ids, memberId: ids.byId } };
  if (roleOfActor(state, ids) !== 'Owner') return [left];
  const firstWith = (wanted: Role): string | undefined =>
    [...state.roles].find(([, role]) => role === wanted)?.[0];
  const heirId = firstWith('Admin') ?? firstWith('Member');
  return heirId ? [left, roleChange(ids, heirId, 'Owner')] : [left];
}

export function remove(state: State, ids: Ids, memberId: string): Event[] {
  if (memberId === ids.byId) return leave(state, ids);
  const own = roleOfActor(state, ids);
  const theirs = found(state.roles.get(memberId), 'Member');
  if (ROLES.indexOf(own) >= ROLES.indexOf(theirs))
    throw forbidden('You can remove only those whose role is below yours.');
  return [{ type: 'GroupMemberRemoved', data: { ...ids, memberId } }];
}

/** A group has one owner: whoever names another becomes an admin. */
export function assign(state: State, ids: Ids, memberId: string, role: Role): Event[] {
  if (roleOfActor(state, ids) !== 'Owner') throw forbidden("Only a group's owner can change roles.");
  if (!state.roles.has(memberId)) throw notFound('Member');
  if (state.roles.get(memberId) === role) return [];
  if (memberId === ids.byId) throw invalid('role', 'To step down, make another member the owner.');
  const change = roleChange(ids, memberId, role);
  return role === 'Owner' ? [change, roleChange(ids, ids.byId, 'Admin')] : [change];
}
