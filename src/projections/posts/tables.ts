import type { WhoCanComment } from '../../domain/posts/controls.ts';
import type { Preview } from '../../domain/posts/link-preview.ts';
import type { Audience, Visibility } from '../../domain/posts/post.ts';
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

/** In `author_totals`. A post in a group is on no profile. */
export const TOTAL_OF = {
  Public: 'public_posts',
  Friends: 'friends_posts',
  OnlyMe: 'private_posts',
} as const satisfies Record<Visibility, string>;

/** The posts of which the visibility alone does not say who sees them. */
export const IS_CONDITIONAL =
  '(shared_post_id is not null or hidden or (held and approved_revision is distinct from revision))';

export const posts = table({
  name: 'posts',
  description: 'Posts and shares, whoever may see them. A deleted post has no row.',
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
    /** Kept for shares alone. */
    by_suspended: flag,
    is_pinned: flag,
    edited_at: nullable(timestamp),
    caption: text,
    hashtags: texts,
    mentioned_ids: uuids,
    tagged_ids: uuids,
    media_ids: uuids,
    link_preview: nullable(json<Preview>()),
  },
  notes: {
    shared_post_id: 'Set if this is a share of that post.',
    is_counted_share: "This share is counted in its original's `share_count`.",
    reaction_count: 'The sum of the six kinds.',
    view_count: 'Members who have viewed it, each once.',
  },
  key: ['id'],
  indexes: [
    '(author_id, created_at desc, ordinal desc)',
    '(created_at, ordinal)',
    '(author_id) where is_pinned',
    `(author_id) where ${IS_CONDITIONAL}`,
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

export const comments = table({
  name: 'comments',
  description:
    "Comments on posts, and replies. A deleted one leaves a row without text, which holds its replies' place and tells what keys to destroy.",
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
    by_suspended: flag,
    parent_id: nullable(uuid),
    deleted_with: nullable(uuid),
    edited_at: nullable(timestamp),
    content: text,
    mentioned_ids: uuids,
    media_ids: uuids,
  },
  notes: {
    parent_id: 'The comment that it replies to.',
    deleted_with: 'The comment whose deletion took this reply along.',
    reaction_count: 'The sum of the six kinds.',
  },
  key: ['id'],
  indexes: [
    '(post_id, ordinal)',
    '(parent_id, ordinal) where parent_id is not null',
    '(parent_id) where deleted or hidden or by_suspended',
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
  description: "Each member's present reaction to a post or a comment.",
  columns: {
    item_id: uuid,
    member_id: uuid,
    created_at: timestamp,
    ordinal: bigint,
    by_suspended: flag,
    reaction: oneOf<Reaction>(),
  },
  notes: {
    item_id: 'The id of the post or the comment.',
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
  description: 'Posts that members have saved.',
  columns: { post_id: uuid, member_id: uuid, ordinal: bigint },
  key: ['post_id', 'member_id'],
  indexes: ['(member_id, ordinal)'],
  owner: { column: 'member_id', purge: 'delete', exported: { as: 'saved-posts', select: 'post_id' } },
  partOf: { type: 'Post', column: 'post_id' },
});

export const postViews = table({
  name: 'post_views',
  description: 'Who has viewed which post, once however often.',
  columns: { post_id: uuid, member_id: uuid, by_suspended: flag },
  key: ['post_id', 'member_id'],
  indexes: ['(member_id)'],
  owner: {
    column: 'member_id',
    purge: (memberId) => sql`
      with gone as (delete from post_views where member_id = ${memberId} returning *)
      update posts set view_count = view_count - 1 where id in (select post_id from gone where not by_suspended)`,
    exported: { as: 'viewed-posts', select: 'post_id' },
  },
  partOf: { type: 'Post', column: 'post_id' },
});

export const commentRules = table({
  name: 'comment_rules',
  description: 'Who may comment on a post. One with no row takes comments from everyone who sees it.',
  columns: { post_id: uuid, who_can_comment: oneOf<WhoCanComment>() },
  key: ['post_id'],
  owner: 'none',
  partOf: { type: 'Post', column: 'post_id' },
});

export const removedTags = table({
  name: 'removed_tags',
  description: 'Members who have taken their tag off a post.',
  columns: { post_id: uuid, member_id: uuid },
  key: ['post_id', 'member_id'],
  owner: { column: 'member_id', purge: 'keep', exported: false },
  partOf: { type: 'Post', column: 'post_id' },
});

export const subscriptions = table({
  name: 'post_subscriptions',
  description: "Who has turned a post's notifications on or off. With no row, only its author is subscribed.",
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

export const authorTotals = table({
  name: 'author_totals',
  description:
    'How many posts and shares each member has, in all and by visibility, with those that are held or hidden.',
  columns: {
    member_id: uuid,
    posts: counter,
    public_posts: counter,
    friends_posts: counter,
    private_posts: counter,
    first_post_id: nullable(uuid),
  },
  notes: {
    posts: 'Those in groups too.',
    first_post_id: 'The first of theirs in the log. It may have been deleted since.',
  },
  key: ['member_id'],
  owner: { column: 'member_id', purge: 'keep', exported: false },
});
