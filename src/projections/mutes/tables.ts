import { bigint, json, nullable, oneOf, table, texts, timestamp, uuid } from '../engine/table.ts';

export const mutes = table({
  name: 'mutes',
  description: 'Who has muted whom. A row may stay after its mute has ended.',
  columns: {
    member_id: uuid,
    other_id: uuid,
    created_at: timestamp,
    ordinal: bigint,
    until: nullable(timestamp),
  },
  notes: {
    other_id: 'The one who is muted.',
    until: 'When it ends. Null if it does not.',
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
  description: 'The words that each member has muted.',
  columns: { member_id: uuid, words: texts, patterns: texts, keys: json<Record<string, true>>() },
  notes: {
    words: 'As the member typed them.',
    patterns: 'The same, as they are matched.',
    keys: 'The longest word of each pattern.',
  },
  key: ['member_id'],
  owner: { column: 'member_id', purge: 'delete', exported: { as: 'muted-words', select: 'words' } },
});

export const hiddenPosts = table({
  name: 'hidden_posts',
  description: 'Posts that a member has hidden from their own feed.',
  columns: { member_id: uuid, post_id: uuid },
  key: ['member_id', 'post_id'],
  indexes: ['(post_id)'],
  owner: { column: 'member_id', purge: 'delete', exported: { as: 'hidden-posts', select: 'post_id' } },
  partOf: { type: 'Post', column: 'post_id' },
});

export const postWords = table({
  name: 'post_words',
  description:
    "Each post's caption, poll and link preview as muted words are matched with them. Apart from the post, since only those who mute words read it.",
  columns: { post_id: uuid, part: oneOf<'caption' | 'poll' | 'link'>(), words: texts },
  notes: {
    words: 'The text, folded and cut at each space.',
  },
  key: ['post_id', 'part'],
  owner: 'none',
  partOf: { type: 'Post', column: 'post_id' },
});
