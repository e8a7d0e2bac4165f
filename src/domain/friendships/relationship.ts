import { z } from 'zod';
import { writing } from '../moderation/targets.ts';
import { conflict, forbidden, notFound } from '../refusal.ts';
import { type Aggregate, type EventOf, event, id, memberKey } from '../schema.ts';

/** Friendship, follows and blocks between two members share a stream, because each limits the others. */
export const stream = ({ memberId, otherId }: Pair): Aggregate<State, Event> => ({
  name: `relationship-${[memberId, otherId].sort().join('_')}`,
  initial: { friendship: null, followers: [], blockers: [] },
  evolve,
});

/** `memberId` acts; `otherId` is acted upon. */
export interface Pair {
  readonly memberId: string;
  readonly otherId: string;
}

const pair = { memberId: id, otherId: id };
const friendship = { ...pair, friendshipId: z.int32() };
/** Brought about by a block or a closed account, and so not announced. */
const isAutomatic = z.boolean();

export const events = {
  FriendRequestSent: event({
    summary: 'A member asked another to be friends.',
    facts: friendship,
    personal: { fields: { message: z.string() }, key: ({ memberId }) => memberKey(memberId) },
    forOthers: ({ memberId, message }) => writing('Member', memberId, memberId, { message }),
  }),
  FriendRequestAccepted: event({ summary: "A member accepted the other's request.", facts: friendship }),
  FriendRequestDeclined: event({ summary: "A member declined the other's request.", facts: friendship }),
  FriendRequestCancelled: event({
    summary: 'A request was withdrawn by its sender, or ended by a block or a closed account.',
    facts: { ...friendship, isAutomatic },
  }),
  FriendshipEnded: event({ summary: 'A member ended a friendship.', facts: { ...friendship, isAutomatic } }),
  MemberFollowed: event({ summary: 'A member began to follow the other.', facts: pair }),
  MemberUnfollowed: event({
    summary: 'A member stopped following the other.',
    facts: { ...pair, isAutomatic },
  }),
  MemberBlocked: event({ summary: 'A member blocked the other.', facts: pair }),
  MemberUnblocked: event({ summary: 'A member lifted their block on the other.', facts: pair }),
};
export type Event = EventOf<typeof events>;

interface Friendship {
  readonly id: number;
  readonly askedBy: string;
  readonly accepted: boolean;
}

export interface State {
  readonly friendship: Friendship | null;
  readonly followers: readonly string[];
  readonly blockers: readonly string[];
}

function evolve(state: State, { type, data }: Event): State {
  const without = (members: readonly string[]): string[] =>
    members.filter((member) => member !== data.memberId);
  switch (type) {
    case 'FriendRequestSent':
      return { ...state, friendship: { id: data.friendshipId, askedBy: data.memberId, accepted: false } };
    case 'FriendRequestAccepted':
      return { ...state, friendship: { id: data.friendshipId, askedBy: data.otherId, accepted: true } };
    case 'FriendRequestDeclined':
    case 'FriendRequestCancelled':
    case 'FriendshipEnded':
      return { ...state, friendship: null };
    case 'MemberFollowed':
      return { ...state, followers: [...state.followers, data.memberId] };
    case 'MemberUnfollowed':
      return { ...state, followers: without(state.followers) };
    case 'MemberBlocked':
      return { ...state, blockers: [...state.blockers, data.memberId] };
    case 'MemberUnblocked':
      return { ...state, blockers: without(state.blockers) };
  }
}

function requireNoBlock({ blockers }: State): void {
  if (blockers.length > 0) throw notFound('Member');
}

function requirePending({ friendship }: State, friendshipId: number): Friendship {
  if (friendship?.id !== friendshipId || friendship.accepted)
    throw conflict('This request is no longer pending.');
  return friendship;
}

/** A request that crosses one from the other side accepts it. */
export function request(state: State, pair: Pair, friendshipId: number, message?: string): Event[] {
  requireNoBlock(state);
  const { friendship } = state;
  if (!friendship) return [{ type: 'FriendRequestSent', data: { ...pair, friendshipId, message } }];
  if (friendship.accepted) throw conflict('You are friends already.');
  if (friendship.askedBy === pair.memberId) throw conflict('You have sent a request already.');
  return answer(state, pair, friendship.id, 'accept');
}

export function answer(state: State, pair: Pair, friendshipId: number, reply: 'accept' | 'decline'): Event[] {
  if (requirePending(state, friendshipId).askedBy === pair.memberId) {
    throw forbidden('Only the recipient can answer a request.');
  }
  const type = reply === 'accept' ? 'FriendRequestAccepted' : 'FriendRequestDeclined';
  return [{ type, data: { ...pair, friendshipId } }];
}

export function cancel(state: State, pair: Pair, friendshipId: number): Event[] {
  if (requirePending(state, friendshipId).askedBy !== pair.memberId) {
    throw forbidden('Only the sender can cancel a request.');
  }
  return [{ type: 'FriendRequestCancelled', data: { ...pair, friendshipId, isAutomatic: false } }];
}

export function unfriend({ friendship }: State, pair: Pair): Event[] {
  if (!friendship?.accepted) throw conflict('You are not friends.');
  return [{ type: 'FriendshipEnded', data: { ...pair, friendshipId: friendship.id, isAutomatic: false } }];
}

export function follow(state: State, pair: Pair): Event[] {
  requireNoBlock(state);
  return state.followers.includes(pair.memberId) ? [] : [{ type: 'MemberFollowed', data: pair }];
}

export function unfollow({ followers }: State, pair: Pair): Event[] {
  if (!followers.includes(pair.memberId)) return [];
  return [{ type: 'MemberUnfollowed', data: { ...pair, isAutomatic: false } }];
}

const reversed = ({ memberId, otherId }: Pair): Pair => ({ memberId: otherId, otherId: memberId });
const actedBy = (memberId: string, pair: Pair): Pair => (memberId === pair.memberId ? pair : reversed(pair));

function endTies({ friendship, followers }: State, pair: Pair): Event[] {
  const unfollows = followers.map(
    (follower): Event => ({
      type: 'MemberUnfollowed',
      data: { ...actedBy(follower, pair), isAutomatic: true },
    }),
  );
  if (!friendship) return unfollows;
  const type = friendship.accepted ? 'FriendshipEnded' : 'FriendRequestCancelled';
  return [{ type, data: { ...pair, friendshipId: friendship.id, isAutomatic: true } }, ...unfollows];
}

/** The block comes first, so that no reader of the log ever sees the endings without it. */
export function block(state: State, pair: Pair): Event[] {
  if (state.blockers.includes(pair.memberId)) return [];
  return [{ type: 'MemberBlocked', data: pair }, ...endTies(state, pair)];
}

/** Leaves nothing between the two, as when one closes their account. */
export function dissolve(state: State, pair: Pair): Event[] {
  const unblocks = state.blockers.map(
    (blocker): Event => ({ type: 'MemberUnblocked', data: actedBy(blocker, pair) }),
  );
  return [...endTies(state, pair), ...unblocks];
}

export function unblock(state: State, pair: Pair): Event[] {
  if (state.blockers.includes(pair.memberId)) return [{ type: 'MemberUnblocked', data: pair }];
  requireNoBlock(state);
  throw conflict('You have not blocked this member.');
}

/** The same stream, read for whether there has ever been a request or a block between the two. */
export const history = (pair: Pair): Aggregate<boolean, Event> => ({
  name: stream(pair).name,
  initial: false,
  evolve: (before, { type }) => before || type === 'FriendRequestSent' || type === 'MemberBlocked',
});

/** A friendship that was made elsewhere. Whatever the two have decided here comes first. */
export function bringOver(haveHistory: boolean, pair: Pair, friendshipId: number): Event[] {
  if (haveHistory) return [];
  return [
    { type: 'FriendRequestSent', data: { ...pair, friendshipId } },
    { type: 'FriendRequestAccepted', data: { ...reversed(pair), friendshipId } },
  ];
}
