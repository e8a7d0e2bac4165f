import { bigint, nullable, table, text, texts, timestamp, uuid } from '../engine/table.ts';

export const mutes = table({
  name: 'mutes',
  columns: {
    member_id: uuid,
    other_id: uuid,
    created_at: timestamp,
    ordinal: bigint,
    until: nullable(timestamp),
  },
  key: ['member_id', 'other_id'],
  owner: [
    {
      column: 'member_id',
      purge: 'delete',
      exported: { as: 'muted', select: 'other_id, until, created_at' },
    },
    { column: 'other_id', purge: 'delete', exported: false },
  ],
});

export const mutedWords = table({
  name: 'muted_words',
  columns: { member_id: uuid, words: texts, patterns: texts },
  key: ['member_id'],
  owner: { column: 'member_id', purge: 'delete', exported: { as: 'muted-words', select: 'words' } },
});

export const hiddenPosts = table({
  name: 'hidden_posts',
  columns: { member_id: uuid, post_id: uuid },
  key: ['member_id', 'post_id'],
  indexes: ['(post_id)'],
  owner: { column: 'member_id', purge: 'delete', exported: { as: 'hidden-posts', select: 'post_id' } },
  partOf: { type: 'Post', column: 'post_id' },
});

/** Each post's `mutableText`. Apart from the post, since only those who mute words ever read it. */
export const postWords = table({
  name: 'post_words',
  columns: { post_id: uuid, words: text },
  key: ['post_id'],
  owner: 'none',
  partOf: { type: 'Post', column: 'post_id' },
});
