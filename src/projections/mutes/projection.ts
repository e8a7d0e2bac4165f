import type { Recorded } from '../../domain/events.ts';
import { mutableText, patternOf } from '../../domain/mutes/words.ts';
import type { Projection, ProjectionHandlers } from '../engine/projection.ts';
import type { Rows } from '../engine/rows.ts';
import { hiddenPosts, mutedWords, mutes, postWords } from './tables.ts';

function noteWords({ data }: Recorded<'PostCreated' | 'PostEdited'>, rows: Rows): void {
  rows.put(postWords, { post_id: data.postId, words: mutableText(data.caption ?? '', data.hashtags ?? []) });
}

const likePatternOf = (word: string): string => `%${patternOf(word).replace(/[\\%_]/g, '\\$&')}%`;

const handlers: ProjectionHandlers = {
  MemberMuted: ({ data: { memberId, otherId, until }, time, ordinal }, rows) =>
    rows.put(mutes, { member_id: memberId, other_id: otherId, until, created_at: time, ordinal }),
  MemberUnmuted: ({ data }, rows) => rows.remove(mutes, { member_id: data.memberId, other_id: data.otherId }),
  MutedWordsChanged({ data: { memberId, words = [] } }, rows) {
    if (words.length === 0) rows.remove(mutedWords, { member_id: memberId });
    else rows.put(mutedWords, { member_id: memberId, words, patterns: words.map(likePatternOf) });
  },
  PostHiddenFromFeed: ({ data }, rows) =>
    rows.put(hiddenPosts, { member_id: data.memberId, post_id: data.postId }),
  PostRestoredToFeed: ({ data }, rows) =>
    rows.remove(hiddenPosts, { member_id: data.memberId, post_id: data.postId }),
  PostCreated: noteWords,
  PostEdited: noteWords,
};

export const mutesProjection: Projection = {
  name: 'mutes',
  version: 2,
  tables: [mutes, mutedWords, hiddenPosts, postWords],
  on: [handlers],
};
