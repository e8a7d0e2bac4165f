import { z } from 'zod';
import { fold, wordsOf } from '../moderation/text-scoring/words.ts';
import { invalid } from '../refusal.ts';
import { type Aggregate, type EventOf, event, id, memberKey } from '../schema.ts';

export const MOST_MUTED_WORDS = 200;

export const stream = (memberId: string): Aggregate<string[], Event> => ({
  name: `mutedWords-${memberId}`,
  initial: [],
  evolve: (_before, { data }) => data.words ?? [],
  lastEventSuffices: true,
});

export const events = {
  MutedWordsChanged: event({
    summary: 'A member replaced their list of muted words.',
    facts: { memberId: id },
    personal: { fields: { words: z.array(z.string()) }, key: ({ memberId }) => memberKey(memberId) },
  }),
};
export type Event = EventOf<typeof events>;

const spaced = (text: string): string =>
  wordsOf(fold(text))
    .map((word) => word.text)
    .join(' ');

/** A post as mutes read it. It holds a muted word if this holds the word's `patternOf`. */
export function mutableText(text: string, hashtags: readonly string[]): string {
  return ` ${spaced(text)} ${hashtags.map((tag) => `#${fold(tag)} `).join('')}`;
}

/** With a `#` it matches the hashtag alone; without, the word and the hashtag. */
export function patternOf(word: string): string {
  const folded = fold(word);
  return ` ${/^#\S+$/.test(folded) ? folded : spaced(word)} `;
}

export function change(before: readonly string[], memberId: string, wanted: readonly string[]): Event[] {
  const patterns = wanted.map(patternOf);
  const empty = patterns.findIndex((pattern) => pattern.trim() === '');
  if (empty >= 0) throw invalid('words', `"${wanted[empty]}" has no letter, digit or emoji to match.`);
  const words = wanted.filter((_, index) => patterns.indexOf(patterns[index] ?? '') === index);
  return words.join('\n') === before.join('\n')
    ? []
    : [{ type: 'MutedWordsChanged', data: { memberId, words } }];
}
