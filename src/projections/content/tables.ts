import type { Visibility } from '../../domain/posts.ts';
import type { Reaction } from '../../domain/reactions.ts';
import {
  bigint,
  counter,
  flag,
  nullable,
  oneOf,
  table,
  text,
  texts,
  timestamp,
  uuid,
  uuids,
} from '../engine/table.ts';
import { hideable, screenable } from '../moderation/columns.ts';

const reactionCounters = {
  like_count: counter,
  love_count: counter,
  haha_count: counter,
  wow_count: counter,
  sad_count: counter,
  angry_count: counter,
  reaction_count: counter,
};

export const COUNTER_OF = {
  Like: 'like_count',
  Love: 'love_count',
  Haha: 'haha_count',
  Wow: 'wow_count',
  Sad: 'sad_count',
  Angry: 'angry_count',
} as const satisfies Record<Reaction, keyof typeof reactionCounters>;

export const posts = table({
  name: 'posts',
  // Fixed-width columns come first, where Postgres reaches them without walking the text.
  columns: {
    id: uuid,
    author_id: uuid,
    created_at: timestamp,
    ordinal: bigint,
    ...reactionCounters,
    comment_count: counter,
    share_count: counter,
    view_count: counter,
    ...screenable,
    visibility: oneOf<Visibility>(),
    shared_post_id: nullable(uuid),
    is_counted_share: flag,
    edited_at: nullable(timestamp),
    caption: text,
    hashtags: texts,
    mentioned_ids: uuids,
    tagged_ids: uuids,
    media_ids: uuids,
  },
  key: ['id'],
  indexes: ['(author_id, created_at desc, ordinal desc)'],
});

/** A deleted comment leaves a row without text, which tells what keys to destroy. */
export const comments = table({
  name: 'comments',
  columns: {
    id: uuid,
    post_id: uuid,
    author_id: uuid,
    created_at: timestamp,
    ordinal: bigint,
    ...reactionCounters,
    reply_count: counter,
    deleted: flag,
    ...hideable,
    parent_id: nullable(uuid),
    edited_at: nullable(timestamp),
    content: text,
    mentioned_ids: uuids,
  },
  key: ['id'],
  indexes: ['(post_id, ordinal)', '(parent_id, ordinal) where parent_id is not null', '(author_id)'],
});

export const reactions = table({
  name: 'reactions',
  columns: {
    item_id: uuid,
    member_id: uuid,
    created_at: timestamp,
    ordinal: bigint,
    reaction: oneOf<Reaction>(),
  },
  key: ['item_id', 'member_id'],
  indexes: ['(member_id)'],
});

export const saves = table({
  name: 'saves',
  columns: { post_id: uuid, member_id: uuid, ordinal: bigint },
  key: ['post_id', 'member_id'],
  indexes: ['(member_id, ordinal)'],
});

export const postViews = table({
  name: 'post_views',
  columns: { post_id: uuid, member_id: uuid },
  key: ['post_id', 'member_id'],
  indexes: ['(member_id)'],
});

/** For milestones. What members are shown is counted through the audience rule instead. */
export const authorTotals = table({
  name: 'author_totals',
  columns: { member_id: uuid, posts: counter, first_post_id: nullable(uuid) },
  key: ['member_id'],
});
