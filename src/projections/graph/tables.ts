import { bigint, counter, flag, integer, nullable, table, text, timestamp, uuid } from '../engine/table.ts';

/** A row for each side, so that a member's friends are one range of the index. */
export const friendships = table({
  name: 'friendships',
  columns: { member_id: uuid, friend_id: uuid, created_at: timestamp, ordinal: bigint },
  key: ['member_id', 'friend_id'],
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
    created_at: timestamp,
    ordinal: bigint,
  },
  key: ['id'],
  indexes: ['(to_id, from_id) where pending', '(from_id, to_id) where pending'],
});

export const follows = table({
  name: 'follows',
  columns: { follower_id: uuid, followed_id: uuid, created_at: timestamp, ordinal: bigint },
  key: ['follower_id', 'followed_id'],
  indexes: ['(followed_id, ordinal) include (follower_id)'],
});

/** A row for each side, since a block hides each from the other. */
export const blocks = table({
  name: 'blocks',
  columns: { member_id: uuid, other_id: uuid, blocker_id: uuid, created_at: timestamp, ordinal: bigint },
  key: ['member_id', 'other_id', 'blocker_id'],
});

/** For caps and milestones. What members are shown is counted through the audience rule instead. */
export const graphTotals = table({
  name: 'graph_totals',
  columns: { member_id: uuid, friends: counter, followers: counter },
  key: ['member_id'],
});
