import type { WhoCanComment } from '../../domain/posts/controls.ts';
import type { Preview } from '../../domain/posts/link-preview.ts';
import type { Audience } from '../../domain/posts/post.ts';
import type { Reaction } from '../../domain/posts/reaction.ts';
import { sql } from '../../platform/postgres/database.ts';
import {
  bigint,
  counter,
  flag,
  json,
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
    visibility: oneOf<Audience>(),
    shared_post_id: nullable(uuid),
    is_counted_share: flag,
    is_pinned: flag,
    edited_at: nullable(timestamp),
    caption: text,
    hashtags: texts,
    mentioned_ids: uuids,
    tagged_ids: uuids,
    media_ids: uuids,
    link_preview: nullable(json<Preview>()),
  },
  key: ['id'],
  indexes: [
    '(author_id, created_at desc, ordinal desc)',
    '(author_id) where is_pinned',
    "using gin (tagged_ids) where tagged_ids <> '{}'",
    "(md5(link_preview ->> 'url')) where link_preview is not null",
  ],
  owner: {
    column: 'author_id',
    purge: 'by events',
    exported: {
      as: 'posts',
      select: `id, caption, visibility, shared_post_id, tagged_ids, media_ids, created_at, edited_at`,
    },
  },
});

/** A deleted comment leaves a row without text, which holds its replies' place and tells what keys to destroy. */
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
    /** The comment whose deletion took this reply along. See `withReplies` in the event. */
    deleted_with: nullable(uuid),
    edited_at: nullable(timestamp),
    content: text,
    mentioned_ids: uuids,
    media_ids: uuids,
  },
  key: ['id'],
  indexes: [
    '(post_id, ordinal)',
    '(parent_id, ordinal) where parent_id is not null',
    '(parent_id) where deleted',
    '(deleted_with) where deleted_with is not null',
    '(author_id, post_id)',
  ],
  owner: {
    column: 'author_id',
    purge: 'by events',
    exported: {
      as: 'comments',
      select: 'id, post_id, parent_id, content, media_ids, created_at, edited_at',
      where: 'not deleted',
    },
  },
  deletedWith: ['post_id', 'deleted_with'],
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
  indexes: ['(member_id)', '(item_id, ordinal)'],
  owner: {
    column: 'member_id',
    purge: 'by events',
    exported: { as: 'reactions', select: 'item_id, reaction, created_at' },
  },
});

export const saves = table({
  name: 'saves',
  columns: { post_id: uuid, member_id: uuid, ordinal: bigint },
  key: ['post_id', 'member_id'],
  indexes: ['(member_id, ordinal)'],
  owner: { column: 'member_id', purge: 'delete', exported: { as: 'saved-posts', select: 'post_id' } },
  partOf: { type: 'Post', column: 'post_id' },
});

export const postViews = table({
  name: 'post_views',
  columns: { post_id: uuid, member_id: uuid },
  key: ['post_id', 'member_id'],
  indexes: ['(member_id)'],
  owner: {
    column: 'member_id',
    purge: (memberId) => sql`
      with gone as (delete from post_views where member_id = ${memberId} returning post_id)
      update posts set view_count = view_count - 1 where id in (select post_id from gone)`,
    exported: { as: 'viewed-posts', select: 'post_id' },
  },
  partOf: { type: 'Post', column: 'post_id' },
});

/** A post with no row takes comments from everyone who sees it. */
export const commentRules = table({
  name: 'comment_rules',
  columns: { post_id: uuid, who_can_comment: oneOf<WhoCanComment>() },
  key: ['post_id'],
  owner: 'none',
  partOf: { type: 'Post', column: 'post_id' },
});

export const removedTags = table({
  name: 'removed_tags',
  columns: { post_id: uuid, member_id: uuid },
  key: ['post_id', 'member_id'],
  owner: { column: 'member_id', purge: 'keep', exported: false },
  partOf: { type: 'Post', column: 'post_id' },
});

/** With no row, only the post's author is subscribed. */
export const subscriptions = table({
  name: 'post_subscriptions',
  columns: { post_id: uuid, member_id: uuid, ordinal: bigint, is_on: flag },
  key: ['post_id', 'member_id'],
  indexes: ['(member_id)'],
  owner: {
    column: 'member_id',
    purge: 'delete',
    exported: { as: 'subscriptions', select: 'post_id, is_on' },
  },
  partOf: { type: 'Post', column: 'post_id' },
});

/** For milestones. What members are shown is counted through the audience rule instead. */
export const authorTotals = table({
  name: 'author_totals',
  columns: { member_id: uuid, posts: counter, first_post_id: nullable(uuid) },
  key: ['member_id'],
  owner: { column: 'member_id', purge: 'keep', exported: false },
});
