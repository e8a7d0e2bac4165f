import { bigint, type Column, integer, json, table, text, timestamp, uuid } from '../engine/table.ts';

const tsvector: Column<string> = { type: 'tsvector' };

/** Without a list of pending entries, which a search would read again for each shelf. */
const BY_WORDS = 'using gin (words) with (fastupdate = off)';

const shelved = {
  columns: { id: uuid, author_id: uuid, serial: bigint, revision: integer, words: tsvector },
  key: ['id'],
  indexes: [BY_WORDS, '(author_id)'],
} as const;

export const searchPosts = table({ name: 'search_posts', ...shelved });
export const searchBlogs = table({ name: 'search_blogs', ...shelved });
export type ShelvedTable = typeof searchPosts;

/** The last serial number that each of those two tables has given out. */
export const searchSerials = table({
  name: 'search_serials',
  columns: { name: text, serial: bigint },
  key: ['name'],
});

export type Names = Partial<Record<'username' | 'fullName' | 'firstName' | 'lastName', string>>;

/** The names are kept because a change of profile tells only of those that changed. */
export const searchMembers = table({
  name: 'search_members',
  columns: { id: uuid, words: tsvector, names: json<Names>() },
  key: ['id'],
  indexes: [BY_WORDS],
});

/** The time and ordinal are those of the event that gave the post the tag. */
export const postTags = table({
  name: 'post_tags',
  columns: { post_id: uuid, used_at: timestamp, ordinal: bigint, revision: integer, tag: text },
  key: ['post_id', 'tag'],
  indexes: ['(tag, ordinal)', '(used_at)'],
});
