import { caseless } from '../../spelling.ts';
export interface Word {
  readonly text: string;
  /** Where it starts in the text that it was read from. */
  readonly offset: number;
  readonly sentence: number;
  readonly isQuoted: boolean;
}

const STRETCHING = /\u0640/g;
// In other scripts, such as Devanagari and Thai, the marks are vowels that nobody leaves out.
const OPTIONAL_MARKS = /([\p{sc=Latin}\p{sc=Greek}\p{sc=Arabic}\p{sc=Hebrew}е])\p{M}+/gu;

// These scripts put no space around a word, so each of their letters counts as a word of its own.
const UNSPACED = ['Han', 'Hiragana', 'Katakana', 'Hangul', 'Thai', 'Lao', 'Khmer', 'Myanmar']
  .map((script) => `\\p{sc=${script}}`)
  .join('');
const TOKEN = new RegExp(
  `(?<quote>["“”«»])|(?<stop>[.!?](?=\\s)|[\\n。])|[${UNSPACED}]\\p{M}*|(?:(?![${UNSPACED}])[\\p{L}\\p{M}\\p{N}])+|\\p{S}`,
  'gu',
);

/** Removes the differences that a reader ignores: case, width, accents and invisible characters. */
export function fold(text: string): string {
  return caseless(text)
    .normalize('NFD')
    .replace(STRETCHING, '')
    .replace(OPTIONAL_MARKS, '$1')
    .normalize('NFC');
}

export function wordsOf(folded: string): Word[] {
  const words: Word[] = [];
  let sentence = 0;
  let isQuoted = false;
  for (const token of folded.matchAll(TOKEN)) {
    if (token.groups?.stop) sentence += 1;
    else if (token.groups?.quote) isQuoted = !isQuoted;
    else words.push({ text: token[0], offset: token.index, sentence, isQuoted });
  }
  return words;
}
