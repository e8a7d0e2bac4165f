import type { Recorded } from '../../domain/events.ts';
import type { Pair } from '../../domain/friendships/relationship.ts';
import type { Projection, ProjectionHandlers } from '../engine/projection.ts';
import type { Rows } from '../engine/rows.ts';
import { blocks, follows, friendRequests, friendships, graphTotals } from './tables.ts';

const bothWays = ({ memberId, otherId }: Pair): [string, string][] => [
  [memberId, otherId],
  [otherId, memberId],
];

const OUTCOMES = {
  FriendRequestAccepted: 'Accepted',
  FriendRequestDeclined: 'Declined',
  FriendRequestCancelled: 'Cancelled',
} as const;

function closeRequest({ type, data, time }: Recorded<keyof typeof OUTCOMES>, rows: Rows): void {
  const closed = { pending: false, message: null, outcome: OUTCOMES[type], closed_at: time };
  rows.patch(friendRequests, { id: data.friendshipId }, closed);
}

const handlers: ProjectionHandlers = {
  FriendRequestSent({ data, time, ordinal }, rows) {
    rows.put(friendRequests, {
      id: data.friendshipId,
      from_id: data.memberId,
      to_id: data.otherId,
      message: data.message,
      pending: true,
      created_at: time,
      ordinal,
    });
  },
  FriendRequestDeclined: closeRequest,
  FriendRequestCancelled: closeRequest,
  FriendRequestAccepted(event, rows) {
    const { data, time, ordinal } = event;
    closeRequest(event, rows);
    for (const [member_id, friend_id] of bothWays(data)) {
      rows.put(friendships, { member_id, friend_id, created_at: time, ordinal });
      rows.tally(graphTotals, { member_id }, { friends: 1 });
    }
  },
  FriendshipEnded({ data }, rows) {
    for (const [member_id, friend_id] of bothWays(data)) {
      rows.remove(friendships, { member_id, friend_id });
      rows.tally(graphTotals, { member_id }, { friends: -1 });
    }
  },
  MemberFollowed({ data, time, ordinal }, rows) {
    rows.put(follows, { follower_id: data.memberId, followed_id: data.otherId, created_at: time, ordinal });
    rows.tally(graphTotals, { member_id: data.otherId }, { followers: 1 });
    rows.tally(graphTotals, { member_id: data.memberId }, { following: 1 });
  },
  MemberUnfollowed({ data }, rows) {
    rows.remove(follows, { follower_id: data.memberId, followed_id: data.otherId });
    rows.tally(graphTotals, { member_id: data.otherId }, { followers: -1 });
    rows.tally(graphTotals, { member_id: data.memberId }, { following: -1 });
  },
  MemberBlocked({ data, time, ordinal }, rows) {
    for (const [member_id, other_id] of bothWays(data)) {
      rows.put(blocks, { member_id, other_id, blocker_id: data.memberId, created_at: time, ordinal });
    }
  },
  MemberUnblocked({ data }, rows) {
    for (const [member_id, other_id] of bothWays(data)) {
      rows.remove(blocks, { member_id, other_id, blocker_id: data.memberId });
    }
  },
};

export const friendshipsProjection: Projection = {
  name: 'graph',
  version: 1,
  tables: [friendships, friendRequests, follows, blocks, graphTotals],
  on: [handlers],
};
