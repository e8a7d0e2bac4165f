import { found } from '../../domain/refusal.ts';
import { fold } from '../../domain/search/text.ts';
import { raw, type Sql, sql } from '../../platform/postgres/database.ts';
import { lookupOne } from '../../platform/postgres/lookup.ts';
import { cardOf, type MemberCard, type MemberRow } from '../accounts/queries.ts';
import { areFriends, canSeeMember, type View, type Viewer, viewerOf, viewLookup } from '../audience.ts';
import type { Row } from '../engine/table.ts';
import { type Paging, type Slice, slice } from '../paging.ts';
import { canSeeFriendsOf, hidesFriends, type Shown, shownOf } from '../privacy/audience.ts';
import { countCircle } from './circles.ts';
import type { friendRequests, graphTotals } from './tables.ts';

export type PersonRow = MemberRow & { readonly shown: Shown };
export type RequestRow = Row<typeof friendRequests> & { readonly from: MemberCard; readonly to: MemberCard };

export const RELATIONSHIP_STATUSES = [
  'None',
  'PendingSent',
  'PendingReceived',
  'Friends',
  'Blocked',
] as const;

export interface RelationshipRow {
  readonly status: (typeof RELATIONSHIP_STATUSES)[number];
  readonly friendshipId: number | null;
  readonly isFollowing: boolean;
  readonly isFollowedBy: boolean;
}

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

/** Every word must occur in the name or username. Case and accents do not count. */
export function searchFriends(view: View, text: string, paging: Paging): Promise<Slice<PersonRow>> {
  const words = fold(text)
    .split(/\s+/)
    .map((word) => word.replace(/^@(?=.)/, ''));
  const matches = sql`not exists (
    select from unnest(${words}::text[]) word where strpos(m.folded_name || ' ' || lower(m.username), word) = 0)`;
  return people(view, paging, sql`${friendsOf(view.viewerId)} and ${matches}`);
}

/** Whether the viewer may know that their own friend is the other member's too. Either of those two may tell. */
export function isKnownMutualFriend(viewer: Viewer, friendId: Sql, otherId: Sql): Sql {
  return sql`(${areFriends(otherId, friendId)} and not ${hidesFriends(otherId)}
    and (not ${hidesFriends(friendId)} or ${canSeeFriendsOf(viewer, otherId)}))`;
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
    select: sql`r.*, ${cardOf(raw('r.from_id'))} as "from", ${cardOf(raw('r.to_id'))} as "to"`,
    from: sql`friend_requests r where r.pending and r.${raw(side)} = ${viewer.id} and ${seesBothParties(viewer)}`,
    orderBy: [sql`r.ordinal`],
  });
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

const relationship = viewLookup<{ otherId: string }, RelationshipRow>(
  { otherId: 'uuid' },
  (viewer, { otherId }) => {
    const following = (follower: Sql, followed: Sql): Sql =>
      sql`exists (select from follows where follower_id = ${follower} and followed_id = ${followed})`;
    const hasBlocked = sql`exists (
    select from blocks where member_id = ${viewer.id} and other_id = m.id and blocker_id = member_id)`;
    return sql`
    select case
        when ${hasBlocked} then 'Blocked'
        when ${areFriends(viewer.id, otherId)} then 'Friends'
        when sent.id is not null then 'PendingSent'
        when received.id is not null then 'PendingReceived'
        else 'None' end as status,
      coalesce(sent.id, received.id) as "friendshipId",
      ${following(viewer.id, otherId)} as "isFollowing",
      ${following(otherId, viewer.id)} as "isFollowedBy"
    from members m
    left join friend_requests sent on sent.pending and sent.from_id = ${viewer.id} and sent.to_id = m.id
    left join friend_requests received on received.pending and received.to_id = ${viewer.id} and received.from_id = m.id
    where m.id = ${otherId} and (${canSeeMember(viewer, otherId)} or (${hasBlocked} and not m.suspended))`;
  },
);

export async function requireRelationship(view: View, otherId: string): Promise<RelationshipRow> {
  return found((await relationship(view, { otherId }))[0], 'Member');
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
