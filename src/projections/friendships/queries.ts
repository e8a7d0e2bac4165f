import { forbidden, found } from '../../domain/refusal.ts';
import { fold } from '../../domain/search/text.ts';
import { raw, type Sql, sql } from '../../platform/postgres/database.ts';
import { lookupOne } from '../../platform/postgres/lookup.ts';
import { cardOf, type MemberCard, type MemberRow } from '../accounts/queries.ts';
import { canSeeMember, type View, type Viewer, viewerOf, viewLookup } from '../audience.ts';
import type { Row } from '../engine/table.ts';
import { type Paging, type Slice, slice } from '../paging.ts';
import { canSeeFriendsOf, type Shown, shownOf } from '../privacy/audience.ts';
import { countCircle } from './circles.ts';
import { isKnownMutualFriend, type Standing, standingWith } from './standing-queries.ts';
import type { friendRequests, graphTotals } from './tables.ts';

export type PersonRow = MemberRow & { readonly shown: Shown };
export type RequestRow = Row<typeof friendRequests> &
  Standing & { readonly from: MemberCard; readonly to: MemberCard };

/** A list of members `m`, reached through the friendships or follows that `from` names. */
function people(view: View, paging: Paging, from: Sql, total?: Sql): Promise<Slice<PersonRow>> {
  const viewer = viewerOf(view);
  return slice(view.db, paging, {
    // Outside a subquery, the planner would read all of the viewer's friends into a hash table.
    select: sql`m.*, (select ${shownOf(viewer, raw('m.id'))}) as shown`,
    from: sql`${from} and ${canSeeMember(viewer, raw('m.id'))}`,
    orderBy: paging.sortBy === 'userName' ? [sql`lower(m.username)`, sql`m.id`] : [sql`relationship.ordinal`],
    total,
  });
}

const friendsOf = (memberId: string | null): Sql =>
  sql`friendships relationship join members m on m.id = relationship.friend_id where relationship.member_id = ${memberId}`;

export function listFriends(view: View, paging: Paging): Promise<Slice<PersonRow>> {
  const viewer = viewerOf(view);
  return people(view, paging, friendsOf(view.viewerId), countCircle(viewer, viewer.id, 'friends'));
}

const friendsAreShown = viewLookup<{ memberId: string }, object>(
  { memberId: 'uuid' },
  (viewer, { memberId }) => sql`select where ${canSeeFriendsOf(viewer, memberId)}`,
);

/** For a member whom the viewer is known to see. */
export async function listFriendsOf(view: View, memberId: string, paging: Paging): Promise<Slice<PersonRow>> {
  const [isShown] = await friendsAreShown(view, { memberId });
  if (!isShown) throw forbidden("This member's settings do not let you see their friends.");
  return people(
    view,
    paging,
    friendsOf(memberId),
    countCircle(viewerOf(view), sql`${memberId}::uuid`, 'friends'),
  );
}

/** Every word must occur in the name or username. Case and accents do not count. */
export function searchFriends(view: View, text: string, paging: Paging): Promise<Slice<PersonRow>> {
  const words = fold(text)
    .split(/\s+/)
    .map((word) => word.replace(/^@(?=.)/, ''));
  const matches = sql`not exists (
    select from unnest(${words}::text[]) word where strpos(m.folded_name || ' ' || lower(m.username), word) = 0)`;
  return people(view, paging, sql`${friendsOf(view.viewerId)} and ${matches}`);
}

export function listMutualFriends(view: View, otherId: string, paging: Paging): Promise<Slice<PersonRow>> {
  const isMutual = isKnownMutualFriend(viewerOf(view), raw('m.id'), sql`${otherId}::uuid`);
  return people(view, paging, sql`${friendsOf(view.viewerId)} and ${isMutual}`);
}

export function listFollowers(view: View, memberId: string, paging: Paging): Promise<Slice<PersonRow>> {
  const from = sql`follows relationship join members m on m.id = relationship.follower_id where relationship.followed_id = ${memberId}`;
  return people(view, paging, from, countCircle(viewerOf(view), sql`${memberId}`, 'followers'));
}

export function listFollowing(view: View, memberId: string, paging: Paging): Promise<Slice<PersonRow>> {
  const from = sql`follows relationship join members m on m.id = relationship.followed_id where relationship.follower_id = ${memberId}`;
  return people(view, paging, from, countCircle(viewerOf(view), sql`${memberId}`, 'following'));
}

/** The one list that looks past a block: members must be able to find whom to unblock. */
export function listBlocked(view: View, paging: Paging): Promise<Slice<PersonRow>> {
  return slice(view.db, paging, {
    select: sql`m.*, '{"about": false, "email": false, "presence": false}'::json as shown`,
    from: sql`blocks b join members m on m.id = b.other_id
      where b.member_id = ${view.viewerId} and b.blocker_id = b.member_id and not m.suspended`,
    orderBy: [sql`b.ordinal`],
  });
}

const seesBothParties = (viewer: Viewer): Sql =>
  sql`${canSeeMember(viewer, raw('r.from_id'))} and ${canSeeMember(viewer, raw('r.to_id'))}`;

export function listRequests(
  view: View,
  side: 'to_id' | 'from_id',
  paging: Paging,
): Promise<Slice<RequestRow>> {
  const viewer = viewerOf(view);
  return slice(view.db, paging, {
    select: sql`r.*, ${cardOf(raw('r.from_id'))} as "from", ${cardOf(raw('r.to_id'))} as "to",
      ${standingWith(viewer, raw(side === 'to_id' ? 'r.from_id' : 'r.to_id'))}`,
    from: sql`friend_requests r where r.pending and r.${raw(side)} = ${viewer.id} and ${seesBothParties(viewer)}`,
    orderBy: [sql`r.ordinal`],
  });
}

const receivedRequests = viewLookup<object, { count: number }>(
  {},
  (viewer) =>
    sql`select count(*) from friend_requests r where r.pending and r.to_id = ${viewer.id} and ${seesBothParties(viewer)}`,
);

export async function countReceivedRequests(view: View): Promise<number> {
  return (await receivedRequests(view, {}))[0]?.count ?? 0;
}

const otherParty = viewLookup<{ id: number }, { id: string }>(
  { id: 'integer' },
  (viewer, { id }) => sql`
    select case when r.from_id = ${viewer.id} then r.to_id else r.from_id end as id from friend_requests r
    where r.id = ${id} and ${viewer.id} in (r.from_id, r.to_id) and ${seesBothParties(viewer)}`,
);

/** Request numbers are easy to guess, so a request exists only for its two parties. */
export async function requireOtherParty(view: View, friendshipId: number): Promise<string> {
  return found((await otherParty(view, { id: friendshipId }))[0], 'Friend request').id;
}

export const findGraphTotals = lookupOne<{ memberId: string }, Row<typeof graphTotals>>(
  { memberId: 'uuid' },
  ({ memberId }) => sql`select * from graph_totals where member_id = ${memberId}`,
);

export const findDeclinedSince = lookupOne<{ fromId: string; toId: string; since: Date }, object>(
  { fromId: 'uuid', toId: 'uuid', since: 'timestamptz' },
  ({ fromId, toId, since }) => sql`
    select from friend_requests
    where from_id = ${fromId} and to_id = ${toId} and outcome = 'Declined' and closed_at > ${since} limit 1`,
);
