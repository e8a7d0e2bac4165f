import { stemmer } from 'stemmer';

import { caseless } from '../spelling.ts';

// Text is folded and split here rather than in Postgres, whose idea of a letter depends on its locale.

/** Accents, Hebrew points, Arabic vowel signs and stretching. The marks of other scripts spell the word, and stay. */
const OPTIONAL_MARKS = /[\u0300-\u036f]|(?=\p{M})[\u0591-\u06ed]|\u0640/gu;

/** Letters that Unicode does not take apart, as they are typed on a keyboard that lacks them. */
const PLAIN_SPELLINGS: Readonly<Record<string, string>> = {
  æ: 'ae',
  œ: 'oe',
  ø: 'o',
  ł: 'l',
  đ: 'd',
  ð: 'd',
  ħ: 'h',
  þ: 'th',
};
const RESPELLED = new RegExp(`[${Object.keys(PLAIN_SPELLINGS).join('')}]`, 'g');

/** Korean has spaces, but joins particles to its words. */
const UNSPACED_SCRIPTS = [
  'Han',
  'Hiragana',
  'Katakana',
  'Hangul',
  'Thai',
  'Lao',
  'Khmer',
  'Myanmar',
  'Tibetan',
];
const UNSPACED = `[${UNSPACED_SCRIPTS.map((script) => `\\p{sc=${script}}`).join('')}ー]`;
const LETTER = '[\\p{L}\\p{M}\\p{N}]';
const PIECES = new RegExp(
  `([${LETTER}&&${UNSPACED}]+)|[${LETTER}--${UNSPACED}]+|\\p{Extended_Pictographic}|\\p{RI}{2}`,
  'gv',
);

/** Such text needs no folding, and a far simpler pattern splits it. */
const ASCII = /^\p{ASCII}*$/u;

/** In code points. Longer words are told apart by their beginnings. */
const LONGEST_WORD = 64;
const SHORTEST_WITH_TYPO = 4;
const LONGEST_WITH_TYPO = 24;

/** Makes alike what differs only in case, accents or compatibility forms. */
export function fold(text: string): string {
  return caseless(text)
    .normalize('NFD')
    .replace(OPTIONAL_MARKS, '')
    .replace(RESPELLED, (letter) => PLAIN_SPELLINGS[letter] ?? letter)
    .normalize('NFC');
}

function termsOf(text: string, splitRun: (characters: string[]) => string[]): string[] {
  if (ASCII.test(text))
    return (text.toLowerCase().match(/[a-z0-9]+/g) ?? []).map((word) => word.slice(0, LONGEST_WORD));
  const terms: string[] = [];
  for (const [piece, unspacedRun] of fold(text).matchAll(PIECES)) {
    if (unspacedRun) for (const term of splitRun([...unspacedRun])) terms.push(term);
    else terms.push(piece.length > LONGEST_WORD ? [...piece].slice(0, LONGEST_WORD).join('') : piece);
  }
  return terms;
}

/** What a text is found by, in order: words, emoji, and each character and pair of a script without spaces. */
export function indexTerms(text: string): string[] {
  return termsOf(text, (run) =>
    run.flatMap((character, at) => (at === 0 ? character : [run[at - 1] + character, character])),
  );
}

/** What a text must hold, all of it, to match a query. Punctuation only parts words. */
export function queryTerms(query: string): string[] {
  const pairs = (run: string[]): string[] => run.slice(1).map((character, at) => run[at] + character);
  return [...new Set(termsOf(query, (run) => (run.length === 1 ? run : pairs(run))))];
}

/** Texts, though not names, are indexed and searched by stem: "recipes" as "recipe". The rules are for English. */
export const stemOf = (term: string): string => (/^[a-z]+$/.test(term) ? stemmer(term) : term);

/** The word, and the word less each letter. Two words that are one slip apart have one of these in common. */
export function typoKeys(word: string): string[] {
  const letters = [...word];
  if (letters.length < SHORTEST_WITH_TYPO || letters.length > LONGEST_WITH_TYPO) return [word];
  return [...new Set([word, ...letters.map((_, at) => letters.toSpliced(at, 1).join(''))])];
}
