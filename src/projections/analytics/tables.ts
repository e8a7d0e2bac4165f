import { counter, date, nullable, table, uuid } from '../engine/table.ts';

/** What was done on each day, whatever became of it later. */
export const dailyActivity = table({
  name: 'daily_activity',
  columns: {
    day: date,
    registrations: counter,
    closures: counter,
    friendships: counter,
    posts: counter,
    shares: counter,
    comments: counter,
    reactions: counter,
    views: counter,
    stories: counter,
    messages: counter,
    calls: counter,
    blogs: counter,
    reports: counter,
    groups: counter,
    events: counter,
  },
  key: ['day'],
  owner: 'none',
});

export const memberDays = table({
  name: 'member_days',
  columns: { day: date, member_id: uuid },
  key: ['day', 'member_id'],
  indexes: ['(member_id)'],
  owner: { column: 'member_id', purge: 'delete', exported: false },
});

// The rows of these two outlive their posts, so they mean something only when joined to `posts`.

/** Finds the posts of a period and the shares of a post, which spares the core two indexes. */
export const postDays = table({
  name: 'post_days',
  columns: { day: date, post_id: uuid, shared_post_id: nullable(uuid) },
  key: ['day', 'post_id'],
  indexes: ['(shared_post_id) where shared_post_id is not null'],
  owner: 'none',
});

export const viewDays = table({
  name: 'view_days',
  columns: { post_id: uuid, member_id: uuid, day: date },
  key: ['post_id', 'member_id'],
  indexes: ['(member_id)'],
  owner: { column: 'member_id', purge: 'delete', exported: false },
});
