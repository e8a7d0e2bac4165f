import { setImmediate } from 'node:timers/promises';
import { foldTag } from '../../domain/search/tags.ts';
import { indexTerms, stemOf, typoKeys } from '../../domain/search/text.ts';

// Writes tsvector and tsquery values as literals, which Postgres takes as they are, with no parser or dictionary.
//
// A GIN index gives all the rows of a word or none. So texts are put on numbered segments in the order
// written, and each lexeme begins with its segment's number. A search goes from the newest segment backwards
// and stops when it has enough, without ever touching the rest of a common word's rows.

export const SEGMENT_SIZE = 4096;

/** Postgres refuses a tsvector of a megabyte. */
const MOST_BYTES = 900_000;
const LAST_POSITION = 16_383;
/** In code points, which keeps a lexeme under Postgres's two kilobytes. */
const LONGEST_TAG = 200;
const EVERYTHING = '*';

const escaped = (term: string): string => term.replace(/['\\]/g, '$&$&');
const quoted = (term: string): string => `'${escaped(term)}'`;
const tagTerm = (tag: string): string => `#${[...foldTag(tag)].slice(0, LONGEST_TAG).join('')}`;

export interface Document {
  readonly title?: string;
  readonly body: string;
  readonly tags: readonly string[];
}

/** Some two thousand characters, and the rest of the word. */
const PASSAGE = /.{1,2000}[^\s\p{P}]*/gsu;

/** A long text takes a tenth of a second, so other work goes on between its passages. */
async function stemsOf(text: string): Promise<string[]> {
  const passages: string[][] = [];
  for (const passage of text.match(PASSAGE) ?? []) {
    if (passages.length > 0) await setImmediate();
    passages.push(indexTerms(passage).map(stemOf));
  }
  return ([] as string[]).concat(...passages);
}

/** A tsvector's entries, each still without its segment. */
export type Lexemes = readonly string[];

/** A word counts for most in the title, and for more as a tag than in the body. */
export async function lexemesOf({ title = '', body, tags }: Document): Promise<Lexemes> {
  const entries = [EVERYTHING, ...tags.map(tagTerm)].map((term) => `${escaped(term)}'`);
  const seen = new Set<string>();
  let position = 0;
  let bytes = 0;
  for (const [weight, text] of Object.entries({ A: title, B: tags.join(' '), D: body })) {
    for (const term of text === '' ? [] : await stemsOf(text)) {
      const isNew = !seen.has(term);
      if (!isNew && position === LAST_POSITION) continue;
      bytes += isNew ? Buffer.byteLength(term) + 12 : 2;
      if (bytes > MOST_BYTES) break;
      seen.add(term);
      position = Math.min(position + 1, LAST_POSITION);
      entries.push(`${term}':${position}${weight}`);
    }
  }
  return entries;
}

export function documentVector(serial: number, lexemes: Lexemes): string {
  const start = `'${Math.floor(serial / SEGMENT_SIZE)} `;
  return start + lexemes.join(` ${start}`);
}

/** A tsquery in pieces, to be joined by a segment's number. */
export type SegmentQuery = readonly string[];

export function withAllTerms(terms: readonly string[]): SegmentQuery {
  return ["'", ...terms.map((term, at) => ` ${escaped(term)}'${at < terms.length - 1 ? " & '" : ''}`)];
}

export const withTagPrefix = (prefix: string): SegmentQuery => ["'", ` ${escaped(tagTerm(prefix))}':*`];
export const ANY_DOCUMENT: SegmentQuery = withAllTerms([EVERYTHING]);

const typoLexemes = (term: string): string[] => typoKeys(term).map((key) => quoted(`~${key}`));

/** A name is found by its parts, and by its parts run together: "O'Brien" as "obrien". */
export function nameVector(names: string): string {
  const words = names.split(/\s+/);
  const spellings = new Set(words.flatMap((word) => [word, word.replace(/\p{P}/gu, '')]));
  const terms = new Set([...spellings].flatMap(indexTerms));
  return [...terms].flatMap((term) => [quoted(term), ...typoLexemes(term)]).join(' ');
}

/** For the few and short texts that need no segments: a title, which is found as a name is, and what goes with it. */
export function titledVector(title: string, body: string): string {
  return [nameVector(title), ...[...new Set(indexTerms(body))].map(quoted)].join(' ');
}

/** Each matches all that the one before it does, and more. */
export function nameQueries(terms: readonly string[]): Record<'whole' | 'begun' | 'mistyped', string> {
  const all = (each: (term: string) => string): string => terms.map(each).join(' & ');
  return {
    whole: all(quoted),
    begun: all((term) => `${quoted(term)}:*`),
    mistyped: all((term) => `(${[`${quoted(term)}:*`, ...typoLexemes(term)].join(' | ')})`),
  };
}
