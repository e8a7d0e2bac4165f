import { found } from '../../domain/refusal.ts';
import { raw, type Sql, sql } from '../../platform/postgres/database.ts';
import { areFriends, canSeeMember, type View, type Viewer, viewLookup } from '../audience.ts';
import { hasMuted } from '../mutes/audience.ts';
import { canSeeFriendsOf, hidesFriends } from '../privacy/audience.ts';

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
  readonly isMuted: boolean;
}

/** How the viewer stands with a member. */
export interface Standing {
  readonly relationship: RelationshipRow;
  readonly mutualFriendsCount: number;
}

/** Whether the viewer may know that their own friend is the other member's too. Either of those two may tell. */
export function isKnownMutualFriend(viewer: Viewer, friendId: Sql, otherId: Sql): Sql {
  return sql`(${areFriends(otherId, friendId)} and not ${hidesFriends(otherId)}
    and (not ${hidesFriends(friendId)} or ${canSeeFriendsOf(viewer, otherId)}))`;
}

const hasBlocked = (viewer: Viewer, otherId: Sql): Sql =>
  sql`exists (select from blocks where member_id = ${viewer.id} and other_id = ${otherId} and blocker_id = member_id)`;

function relationshipTo(viewer: Viewer, otherId: Sql): Sql {
  const follows = (follower: Sql, followed: Sql): Sql =>
    sql`exists (select from follows where follower_id = ${follower} and followed_id = ${followed})`;
  const request = (from: Sql, to: Sql): Sql =>
    sql`(select asking.id from friend_requests asking where asking.pending and asking.from_id = ${from} and asking.to_id = ${to} limit 1)`;
  return sql`(
    select json_build_object('status', case
        when ${hasBlocked(viewer, otherId)} then 'Blocked'
        when ${areFriends(viewer.id, otherId)} then 'Friends'
        when sent is not null then 'PendingSent'
        when received is not null then 'PendingReceived'
        else 'None' end,
      'friendshipId', coalesce(sent, received),
      'isFollowing', ${follows(viewer.id, otherId)}, 'isFollowedBy', ${follows(otherId, viewer.id)},
      'isMuted', ${hasMuted(viewer, otherId)})
    from (select ${request(viewer.id, otherId)} as sent, ${request(otherId, viewer.id)} as received offset 0) requests)`;
}

/** Goes through the friends of whichever of the two has fewer. */
function countMutualFriends(viewer: Viewer, otherId: Sql): Sql {
  const friendsCount = (memberId: Sql): Sql =>
    sql`coalesce((select friends from graph_totals where member_id = ${memberId}), 0)`;
  const friendId = raw('common.friend_id');
  // Outside a subquery, the planner would read all of the other one's friends into a hash table.
  const among = (memberId: Sql): Sql => sql`(
    select count(*) from friendships common where common.member_id = ${memberId}
      and (select ${areFriends(viewer.id, friendId)} and ${isKnownMutualFriend(viewer, friendId, otherId)}
        and ${canSeeMember(viewer, friendId)}))`;
  return sql`case when ${otherId} = ${viewer.id} then 0
    when ${friendsCount(viewer.id)} < ${friendsCount(otherId)} then ${among(viewer.id)} else ${among(otherId)} end`;
}

/** The columns of `Standing`. */
export function standingWith(viewer: Viewer, otherId: Sql): Sql {
  return sql`${relationshipTo(viewer, otherId)} as relationship, ${countMutualFriends(viewer, otherId)} as "mutualFriendsCount"`;
}

const relationship = viewLookup<{ otherId: string }, Pick<Standing, 'relationship'>>(
  { otherId: 'uuid' },
  (viewer, { otherId }) => sql`
    select ${relationshipTo(viewer, otherId)} as relationship from members m
    where m.id = ${otherId} and (${canSeeMember(viewer, otherId)} or (${hasBlocked(viewer, otherId)} and not m.suspended))`,
);

export async function requireRelationship(view: View, otherId: string): Promise<RelationshipRow> {
  return found((await relationship(view, { otherId }))[0], 'Member').relationship;
}
