import { counter, date, nullable, table, uuid } from '../engine/table.ts';

export const dailyActivity = table({
  name: 'daily_activity',
  description:
    'What was done on each day in UTC, whatever became of it later. A day on which nothing was done has no row.',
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
  notes: {
    friendships: 'Requests accepted: each friendship counts once.',
    posts: 'Without shares.',
    reactions: 'To posts and comments, without changes of reaction.',
    views: 'Of posts, once for each member and post.',
    events: 'Calendar events.',
  },
  key: ['day'],
  owner: 'none',
});

export const memberDays = table({
  name: 'member_days',
  description:
    'The days in UTC on which each member joined or was seen. The rows go when the account closes.',
  columns: { day: date, member_id: uuid },
  key: ['day', 'member_id'],
  indexes: ['(member_id)'],
  owner: { column: 'member_id', purge: 'delete', exported: false },
});

export const postDays = table({
  name: 'post_days',
  description:
    'The day on which each post was written, which spares the core two indexes. Rows outlive their posts: join to `posts`.',
  columns: { day: date, post_id: uuid, shared_post_id: nullable(uuid) },
  key: ['day', 'post_id'],
  indexes: ['(shared_post_id) where shared_post_id is not null'],
  owner: 'none',
});

export const viewDays = table({
  name: 'view_days',
  description: 'The day on which a member first viewed a post. Rows outlive their posts: join to `posts`.',
  columns: { post_id: uuid, member_id: uuid, day: date },
  key: ['post_id', 'member_id'],
  indexes: ['(member_id)'],
  owner: { column: 'member_id', purge: 'delete', exported: false },
});
