import { DataSet, englishDataset, englishRecommendedTransformers, RegExpMatcher } from 'obscenity';
import { LEXICON, type Term } from './lexicon.ts';
import { type Found, phraseFinder } from './phrases.ts';
import type { Word } from './words.ts';

/** Stems that are safe to seek inside a longer word, as obscenity does. The lexicon has the others whole. */
const STEMS: Readonly<Record<string, Term>> = {
  bitch: 'swearing',
  cunt: 'swearing',
  fuck: 'swearing',
  shit: 'swearing',
  slut: 'swearing',
  whore: 'swearing',
  blowjob: 'sexual',
  buttplug: 'sexual',
  deepthroat: 'sexual',
  gangbang: 'sexual',
  jizz: 'sexual',
  masturbate: 'sexual',
};
/** What may follow a stem. Any other ending makes a different word: shiitake, Fukuoka. */
const ENDING =
  /^([kt]?(e?s|e?d|ers?|ing?|n|e|ion|y|ies|iest|ery)?|(head|face|hole|show|wit|tard|bag|load)s?)$/;
const DENIABLE: ReadonlySet<Term> = new Set([
  'insult',
  'scorn',
  'vermin',
  'threat',
  'illWish',
  'hatred',
  'killing',
  'harming',
  'doom',
]);
/** "Not stupid" and "not an idiot" deny; a "not" further back is about something else. */
const DENIAL_REACH = [1, 2];

const stems = new DataSet<{ originalWord: string }>()
  .addAll(englishDataset)
  .removePhrasesIf(({ metadata }) => !STEMS[metadata?.originalWord ?? '']);
const stemMatcher = new RegExpMatcher({ ...stems.build(), ...englishRecommendedTransformers });
const findPhrases = phraseFinder(LEXICON);

function findStems(words: readonly Word[]): Found<Term>[] {
  const line = words.map(({ text }) => `${text} `);
  const wordAt = line.flatMap((text, index) => Array<number>(text.length).fill(index));
  const joined = line.join('');
  return stemMatcher.getAllMatches(joined).flatMap((match) => {
    const kind = STEMS[stems.getPayloadWithPhraseMetadata(match).phraseMetadata?.originalWord ?? ''];
    const first = wordAt[match.startIndex];
    const [ending = ''] = joined.slice(match.endIndex + 1, match.endIndex + 10).split(' ');
    return kind && first !== undefined && ENDING.test(ending) ? [{ kind, first, last: first }] : [];
  });
}

function wordsCovered(found: readonly Found<Term>[], term: Term): Set<number> {
  const indexes = ({ first, last }: Found<Term>): number[] =>
    Array.from({ length: last - first + 1 }, (_, step) => first + step);
  return new Set(found.filter(({ kind }) => kind === term).flatMap(indexes));
}

/** The terms that a text uses in earnest: not those inside an idiom, nor those it denies. */
export function findTerms(words: readonly Word[]): Found<Term>[] {
  const found = [...findPhrases(words), ...findStems(words)];
  const idioms = wordsCovered(found, 'idiom');
  const denials = wordsCovered(found, 'denial');
  const isDenied = ({ kind, first }: Found<Term>): boolean =>
    DENIABLE.has(kind) &&
    DENIAL_REACH.some(
      (back) => denials.has(first - back) && words[first - back]?.sentence === words[first]?.sentence,
    );
  return found.filter((term) => !idioms.has(term.first) && !isDenied(term));
}

/** Leaves out what is between quotation marks, or follows "saying" or the like in its sentence. */
export function ownTerms(terms: readonly Found<Term>[], words: readonly Word[]): Found<Term>[] {
  const mentions = terms.filter(({ kind }) => kind === 'mention').reverse();
  const starts = new Map(mentions.map(({ first, last }) => [words[first]?.sentence, last]));
  return terms.filter(
    ({ first }) => !words[first]?.isQuoted && first <= (starts.get(words[first]?.sentence) ?? first),
  );
}
