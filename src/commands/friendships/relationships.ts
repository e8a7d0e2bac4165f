import * as Relationship from '../../domain/friendships/relationship.ts';
import { conflict, invalid } from '../../domain/refusal.ts';
import { DAY, earlier } from '../../platform/clock.ts';
import { requireMember } from '../../projections/accounts/queries.ts';
import {
  findDeclinedSince,
  findGraphTotals,
  requireOtherParty,
} from '../../projections/friendships/queries.ts';
import { requireRelationship } from '../../projections/friendships/standing-queries.ts';
import { type Command, viewAs } from '../engine/command.ts';
import { execute, type Outcome } from '../engine/execute.ts';
import { requireReach } from '../privacy.ts';
import { leavePair } from '../strangers/pairs.ts';
import { nextFriendshipId } from './ids.ts';

type Decision = (state: Relationship.State, pair: Relationship.Pair) => Relationship.Event[];

function decideWith(
  command: Command,
  otherId: string,
  decide: Decision,
): Promise<Outcome<Relationship.State, Relationship.Event>> {
  const pair = { memberId: command.actorId, otherId };
  return execute(command, Relationship.stream(pair), (state) => decide(state, pair));
}

function requireSomeoneElse({ actorId }: Command, field: string, otherId: string): void {
  if (otherId === actorId) throw invalid(field, 'This must be someone other than yourself.');
}

/** A soft cap: requests that are accepted at the same moment can each pass it. */
async function requireRoomForFriendship({ services, actorId }: Command, otherId: string): Promise<void> {
  const { db, settings } = services;
  const totals = await Promise.all([actorId, otherId].map((memberId) => findGraphTotals(db, { memberId })));
  if (totals.some((total) => total && total.friends >= settings.MAX_FRIENDS)) {
    throw conflict(`One of you has reached the limit of ${settings.MAX_FRIENDS} friends.`);
  }
}

const DAYS_AFTER_DECLINE = 30;

/** A request that crosses the other's is an answer to it, and so is always welcome. */
async function requireWelcomeRequest(command: Command, toId: string): Promise<void> {
  const { view, actorId: fromId, now } = command;
  if ((await requireRelationship(view, toId)).status !== 'None') return;
  await requireReach(command, 'whoCanSendRequests', [toId]);
  if (await findDeclinedSince(view.db, { fromId, toId, since: earlier(now, DAYS_AFTER_DECLINE * DAY) }))
    throw conflict(`After a request is declined, you must wait ${DAYS_AFTER_DECLINE} days to ask again.`);
}

export interface RequestResult {
  readonly friendshipId: number;
  readonly status: 'PendingSent' | 'Friends' | 'None';
}

export async function sendFriendRequest(
  command: Command,
  toUserId: string,
  message?: string,
): Promise<RequestResult> {
  requireSomeoneElse(command, 'toUserId', toUserId);
  await requireMember(command.view, toUserId);
  await Promise.all([requireWelcomeRequest(command, toUserId), requireRoomForFriendship(command, toUserId)]);
  const newId = await nextFriendshipId(command.services);
  const { events } = await decideWith(command, toUserId, (state, pair) =>
    Relationship.request(state, pair, newId, message),
  );
  const [event] = events;
  const friendshipId = event && 'friendshipId' in event.data ? event.data.friendshipId : newId;
  return { friendshipId, status: event?.type === 'FriendRequestAccepted' ? 'Friends' : 'PendingSent' };
}

export async function answerFriendRequest(
  command: Command,
  friendshipId: number,
  reply: 'accept' | 'decline',
): Promise<RequestResult> {
  const otherId = await requireOtherParty(command.view, friendshipId);
  if (reply === 'accept') await requireRoomForFriendship(command, otherId);
  await decideWith(command, otherId, (state, pair) => Relationship.answer(state, pair, friendshipId, reply));
  return { friendshipId, status: reply === 'accept' ? 'Friends' : 'None' };
}

export async function cancelFriendRequest(command: Command, friendshipId: number): Promise<RequestResult> {
  const otherId = await requireOtherParty(command.view, friendshipId);
  await decideWith(command, otherId, (state, pair) => Relationship.cancel(state, pair, friendshipId));
  return { friendshipId, status: 'None' };
}

export async function unfriend(command: Command, otherId: string): Promise<void> {
  await requireMember(command.view, otherId);
  await decideWith(command, otherId, Relationship.unfriend);
}

/** Whether the follow is new. */
export async function follow(command: Command, otherId: string): Promise<boolean> {
  requireSomeoneElse(command, 'userId', otherId);
  await requireMember(command.view, otherId);
  return (await decideWith(command, otherId, Relationship.follow)).events.length > 0;
}

export async function unfollow(command: Command, otherId: string): Promise<void> {
  await requireMember(command.view, otherId);
  await decideWith(command, otherId, Relationship.unfollow);
}

/** Whether the block is new. One can block back: else the other could unblock, act and block again. */
export async function block(command: Command, otherId: string): Promise<boolean> {
  requireSomeoneElse(command, 'toUserId', otherId);
  await requireMember(viewAs(command, otherId), otherId);
  // Whoever is blocked: a stranger chat that ended only for one name would give that name away.
  await leavePair(command);
  return (await decideWith(command, otherId, Relationship.block)).events.length > 0;
}

export async function unblock(command: Command, otherId: string): Promise<void> {
  await requireMember(viewAs(command, otherId), otherId);
  await decideWith(command, otherId, Relationship.unblock);
}
