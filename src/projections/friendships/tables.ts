import {
  bigint,
  counter,
  flag,
  integer,
  nullable,
  oneOf,
  table,
  text,
  timestamp,
  uuid,
} from '../engine/table.ts';

/** A row for each side, so that a member's friends are one range of the index. */
export const friendships = table({
  name: 'friendships',
  columns: { member_id: uuid, friend_id: uuid, created_at: timestamp, ordinal: bigint },
  key: ['member_id', 'friend_id'],
  indexes: ['(member_id, ordinal) include (friend_id)'],
  owner: {
    column: 'member_id',
    purge: 'by events',
    exported: { as: 'friends', select: 'friend_id, created_at' },
  },
});

/** Answered requests stay, without their message: answering one again is a conflict, not a mystery. */
export const friendRequests = table({
  name: 'friend_requests',
  columns: {
    id: integer,
    from_id: uuid,
    to_id: uuid,
    message: nullable(text),
    pending: flag,
    outcome: nullable(oneOf<'Accepted' | 'Declined' | 'Cancelled'>()),
    closed_at: nullable(timestamp),
    created_at: timestamp,
    ordinal: bigint,
  },
  key: ['id'],
  indexes: [
    '(to_id, from_id) where pending',
    '(from_id, to_id) where pending',
    "(from_id, to_id) where outcome = 'Declined'",
  ],
  owner: {
    column: 'from_id',
    purge: 'by events',
    exported: { as: 'friend-requests', select: 'to_id, message, pending, created_at', where: 'pending' },
  },
});

export const follows = table({
  name: 'follows',
  columns: { follower_id: uuid, followed_id: uuid, created_at: timestamp, ordinal: bigint },
  key: ['follower_id', 'followed_id'],
  indexes: ['(followed_id, ordinal) include (follower_id)', '(follower_id, ordinal) include (followed_id)'],
  owner: {
    column: 'follower_id',
    purge: 'by events',
    exported: { as: 'following', select: 'followed_id, created_at' },
  },
});

/** A row for each side, since a block hides each from the other. */
export const blocks = table({
  name: 'blocks',
  columns: { member_id: uuid, other_id: uuid, blocker_id: uuid, created_at: timestamp, ordinal: bigint },
  key: ['member_id', 'other_id', 'blocker_id'],
  owner: {
    column: 'member_id',
    purge: 'by events',
    exported: { as: 'blocked', select: 'other_id, created_at', where: 'blocker_id = member_id' },
  },
});

/** Past the audience rule: a total that a member is shown leaves out those whom they may not see. */
export const graphTotals = table({
  name: 'graph_totals',
  columns: { member_id: uuid, friends: counter, followers: counter, following: counter },
  key: ['member_id'],
  indexes: ['(friends)'],
  owner: { column: 'member_id', purge: 'keep', exported: false },
});
