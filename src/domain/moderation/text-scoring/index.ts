import { readingsOf } from './disguises.ts';
import { type Found, phraseFinder } from './phrases.ts';
import { type Category, rulesThatApply } from './rules.ts';
import { DEFAULT_THRESHOLDS, type Severity, severityOf, type Thresholds } from './severity.ts';
import { fold, type Word, wordsOf } from './words.ts';

export { type Severity, severityOf, type Thresholds };

/** The operator's own words and phrases, in any script. What is allowed is hidden from all else. */
export interface WordLists {
  readonly reject?: readonly string[];
  readonly flag?: readonly string[];
  readonly allow?: readonly string[];
}

export type Reason = Category | ListName;

export interface TextScore {
  readonly score: number;
  readonly severity: Severity;
  /** The gravest first. These are stored and shown, so they never quote the text. */
  readonly reasons: Reason[];
}

export type TextScorer = (text: string) => TextScore;

interface Evidence {
  readonly category: Reason;
  readonly weight: number;
}

/** Lesser signs add up to this at most: it takes one grave sign to reject a text. */
const LESSER_SIGNS_CEILING = 0.8;
const ALLOWED_WORD = '□';

function combine(evidence: readonly Evidence[]): number {
  const weights = evidence.map(({ weight }) => weight);
  const together = 1 - weights.reduce((doubt, weight) => doubt * (1 - weight), 1);
  const rounded = Math.round(together * 1000) / 1000;
  return Math.max(Math.min(rounded, LESSER_SIGNS_CEILING), ...weights);
}

function blankOut(folded: string, words: readonly Word[], phrases: readonly Found<string>[]): string {
  const blanked = new Set(phrases.flatMap(({ first, last }) => words.slice(first, last + 1)));
  let result = '';
  let from = 0;
  for (const { offset, text } of words.filter((word) => blanked.has(word))) {
    result += folded.slice(from, offset) + ALLOWED_WORD;
    from = offset + text.length;
  }
  return result + folded.slice(from);
}

export type ListName = 'reject-list' | 'flag-list';

function readerFor({ reject = [], flag = [], allow = [] }: WordLists): (text: string) => {
  readings: Word[][];
  lists: ListName[];
} {
  const findAllowed = phraseFinder({ allow });
  const findListed = phraseFinder({ 'reject-list': reject, 'flag-list': flag });
  return (text) => {
    const folded = fold(text);
    const words = wordsOf(folded);
    const readings = readingsOf(blankOut(folded, words, findAllowed(words))).map(wordsOf);
    return { readings, lists: [...new Set(readings.flatMap(findListed).map(({ kind }) => kind))] };
  };
}

/** Gives the lists that have a word of the text on them. */
export function createListMatcher(lists: WordLists): (text: string) => ListName[] {
  if (!lists.reject?.length && !lists.flag?.length) return () => [];
  const read = readerFor(lists);
  return (text) => read(text).lists;
}

/** Compiles the lists, so keep the scorer for as long as they and the thresholds stay the same. */
export function createTextScorer(
  wordLists: WordLists = {},
  thresholds: Thresholds = DEFAULT_THRESHOLDS,
): TextScorer {
  const read = readerFor(wordLists);
  return (text) => {
    const { readings, lists } = read(text);
    const rules = [...new Set(readings.flatMap(rulesThatApply))];
    const listWeights = { 'reject-list': 1, 'flag-list': thresholds.medium };
    const listed = lists.map((category): Evidence => ({ category, weight: listWeights[category] }));

    const score = Math.max(combine(rules), ...listed.map(({ weight }) => weight));
    const gravestFirst = [...listed, ...rules].sort((a, b) => b.weight - a.weight);
    const reasons = [...new Set(gravestFirst.map(({ category }) => category))];
    return { score, severity: severityOf(score, thresholds), reasons };
  };
}
