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

export const friendships = table({
  name: 'friendships',
  description:
    'Two rows for each friendship, one from each side. To count friendships, add `where member_id < friend_id`.',
  columns: { member_id: uuid, friend_id: uuid, created_at: timestamp, ordinal: bigint },
  notes: {
    created_at: 'When the request was accepted.',
  },
  key: ['member_id', 'friend_id'],
  indexes: ['(member_id, ordinal) include (friend_id)'],
  owner: {
    column: 'member_id',
    purge: 'by events',
    exported: { as: 'friends', select: 'friend_id, created_at' },
  },
});

export const friendRequests = table({
  name: 'friend_requests',
  description:
    'Every friend request. Answered ones stay, without their message, even after the friendship has ended.',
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
  notes: {
    id: 'The `friendshipId` of the API.',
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
  description: 'Who follows whom. A mutual follow is two rows.',
  columns: { follower_id: uuid, followed_id: uuid, created_at: timestamp, ordinal: bigint },
  key: ['follower_id', 'followed_id'],
  indexes: ['(followed_id, ordinal) include (follower_id)', '(follower_id, ordinal) include (followed_id)'],
  owner: {
    column: 'follower_id',
    purge: 'by events',
    exported: { as: 'following', select: 'followed_id, created_at' },
  },
});

export const blocks = table({
  name: 'blocks',
  description:
    'Two rows for each block, since it hides each from the other. To count blocks, add `where member_id = blocker_id`.',
  columns: { member_id: uuid, other_id: uuid, blocker_id: uuid, created_at: timestamp, ordinal: bigint },
  key: ['member_id', 'other_id', 'blocker_id'],
  owner: {
    column: 'member_id',
    purge: 'by events',
    exported: { as: 'blocked', select: 'other_id, created_at', where: 'blocker_id = member_id' },
  },
});

export const graphTotals = table({
  name: 'graph_totals',
  description:
    "Each member's totals, past the audience rule. A sum of `friends` counts each friendship twice. A member who never had a tie has no row.",
  columns: { member_id: uuid, friends: counter, followers: counter, following: counter },
  key: ['member_id'],
  indexes: ['(friends)'],
  owner: { column: 'member_id', purge: 'keep', exported: false },
});
