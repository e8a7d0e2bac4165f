import type { Recorded } from '../../domain/events.ts';
import { mutableText, patternOf } from '../../domain/mutes/words.ts';
import { sql } from '../../platform/postgres/database.ts';
import type { Projection, ProjectionHandlers } from '../engine/projection.ts';
import type { Rows } from '../engine/rows.ts';
import { hiddenPosts, mutedWords, mutes, postWords } from './tables.ts';

function noteWords({ data }: Recorded<'PostCreated' | 'PostEdited'>, rows: Rows): void {
  rows.put(postWords, {
    post_id: data.postId,
    part: 'caption',
    words: mutableText(data.caption ?? '', data.hashtags ?? []).split(' '),
  });
}

const mutableTexts = (texts: readonly string[]): string[] =>
  texts.flatMap((text) => mutableText(text, []).split(' '));

const likePatternOf = (word: string): string => `%${patternOf(word).replace(/[\\%_]/g, '\\$&')}%`;

const keyOf = (word: string): string =>
  patternOf(word)
    .split(' ')
    .reduce((longest, part) => (part.length > longest.length ? part : longest));

const handlers: ProjectionHandlers = {
  MemberMuted: ({ data: { memberId, otherId, until }, time, ordinal }, rows) =>
    rows.put(mutes, { member_id: memberId, other_id: otherId, until, created_at: time, ordinal }),
  MemberUnmuted: ({ data }, rows) => rows.remove(mutes, { member_id: data.memberId, other_id: data.otherId }),
  MutedWordsChanged({ data: { memberId, words = [] } }, rows) {
    if (words.length === 0) rows.remove(mutedWords, { member_id: memberId });
    else
      rows.put(mutedWords, {
        member_id: memberId,
        words,
        patterns: words.map(likePatternOf),
        keys: Object.fromEntries(words.map((word) => [keyOf(word), true] as const)),
      });
  },
  PostHiddenFromFeed: ({ data }, rows) =>
    rows.put(hiddenPosts, { member_id: data.memberId, post_id: data.postId }),
  PostRestoredToFeed: ({ data }, rows) =>
    rows.remove(hiddenPosts, { member_id: data.memberId, post_id: data.postId }),
  PostCreated: noteWords,
  PostEdited: noteWords,
  PollCreated: ({ data: { postId, options = [] } }, rows) =>
    rows.put(postWords, { post_id: postId, part: 'poll', words: mutableTexts(options) }),
  // A preview can arrive just after its post has gone.
  LinkPreviewed: ({ data: { postId, title = '', description = '' } }, rows) =>
    rows.run(sql`
      insert into post_words (post_id, part, words)
      select post_id, 'link', ${mutableTexts([title, description])}::text[] from post_words where post_id = ${postId} and part = 'caption'
      on conflict (post_id, part) do update set words = excluded.words`),
};

export const mutesProjection: Projection = {
  name: 'mutes',
  version: 4,
  tables: [mutes, mutedWords, hiddenPosts, postWords],
  on: [handlers],
};
