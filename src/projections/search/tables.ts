import type { Audience } from '../../domain/posts/post.ts';
import { sql } from '../../platform/postgres/database.ts';
import {
  bigint,
  type Column,
  flag,
  integer,
  json,
  nullable,
  oneOf,
  table,
  text,
  texts,
  timestamp,
  uuid,
} from '../engine/table.ts';
import { screenable } from '../moderation/columns.ts';

export const tsvector: Column<string> = { type: 'tsvector' };

/** Without a list of pending entries, which a search would read again for each segment. */
export const BY_WORDS = 'using gin (words) with (fastupdate = off)';

const segmented = { id: uuid, author_id: uuid, serial: bigint };

export const searchPosts = table({
  name: 'search_posts',
  description:
    'The search index of posts, with a copy of what the audience rule asks, which holds unless `altered_posts` has a later change.',
  columns: {
    ...segmented,
    ...screenable,
    visibility: oneOf<Audience>(),
    shared_post_id: nullable(uuid),
    hashtags: texts,
    words: tsvector,
  },
  notes: {
    serial: 'Its place in the index. An edit gives it a new one.',
  },
  key: ['id'],
  indexes: [BY_WORDS, '(author_id)'],
  owner: {
    column: 'author_id',
    purge: (memberId) => sql`
      with gone as (delete from search_posts where author_id = ${memberId} returning id)
      delete from post_tags where post_id = any(array(select id from gone))`,
    exported: false,
  },
});

export const alteredPosts = table({
  name: 'altered_posts',
  description: "The last event that may have changed a post's words or narrowed its audience.",
  columns: { post_id: uuid, ordinal: bigint },
  notes: { ordinal: 'The ordinal of that event.' },
  key: ['post_id'],
  indexes: ['(ordinal)'],
  owner: 'none',
});

export const searchBlogs = table({
  name: 'search_blogs',
  description: 'The search index of blogs.',
  columns: { ...segmented, updated_at: timestamp, words: tsvector },
  notes: {
    serial: 'Its place in the index. An edit gives it a new one.',
  },
  key: ['id'],
  indexes: [BY_WORDS, '(author_id)'],
  owner: { column: 'author_id', purge: 'delete', exported: false },
});

export type SegmentedTable = typeof searchPosts | typeof searchBlogs;

export const searchSerials = table({
  name: 'search_serials',
  description: 'The last serial number that `search_posts` and `search_blogs` have each given out.',
  columns: { name: text, serial: bigint },
  key: ['name'],
  owner: 'none',
});

export type Names = Partial<Record<'username' | 'fullName' | 'firstName' | 'lastName', string>>;

export const searchMembers = table({
  name: 'search_members',
  description: 'The search index of members.',
  columns: { id: uuid, words: tsvector, names: json<Names>() },
  notes: {
    names: 'Kept because a change of profile tells only of those that changed.',
  },
  key: ['id'],
  indexes: [BY_WORDS],
  owner: { column: 'id', purge: 'delete', exported: false },
});

export const postTags = table({
  name: 'post_tags',
  description: 'The hashtags of each post. Tags are personal, so in a snapshot it is empty.',
  columns: {
    post_id: uuid,
    used_at: timestamp,
    ordinal: bigint,
    revision: integer,
    imported: flag,
    tag: text,
  },
  notes: {
    imported: 'The post came with it by `kith import`, so it counts for no trend.',
    used_at: 'When the post was given the tag.',
    ordinal: 'The ordinal of the event that gave the post the tag.',
    tag: 'In the form in which tags are compared.',
  },
  key: ['post_id', 'tag'],
  indexes: ['(tag, used_at, ordinal)', '(used_at) where not imported'],
  owner: 'none',
});
