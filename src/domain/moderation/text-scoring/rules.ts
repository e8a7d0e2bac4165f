import type { Term } from './lexicon.ts';
import type { Found } from './phrases.ts';
import { findTerms, ownTerms } from './terms.ts';
import type { Word } from './words.ts';

export type Category = 'hate' | 'threat' | 'harassment' | 'insult' | 'sexual' | 'profanity';

export interface Rule {
  readonly category: Category;
  /** The score of a text to which this rule alone applies. */
  readonly weight: number;
  /** The terms that must follow one another in a sentence. Each step lists its alternatives. */
  readonly steps: readonly (readonly Term[])[];
  /** How many other words may stand between two steps. */
  readonly gap?: number;
}

const RULES: readonly Rule[] = [
  { category: 'hate', weight: 0.9, steps: [['slur']] },
  { category: 'hate', weight: 0.75, steps: [['hatred'], ['group']], gap: 1 },
  { category: 'hate', weight: 0.75, steps: [['group'], ['are'], ['vermin', 'insult', 'scorn']], gap: 1 },
  { category: 'hate', weight: 0.6, steps: [['insult', 'scorn'], ['group']] },
  { category: 'hate', weight: 0.5, steps: [['doubtfulSlur']] },

  { category: 'threat', weight: 0.9, steps: [['threat']] },
  { category: 'threat', weight: 0.9, steps: [['group'], ['illWish']] },
  { category: 'threat', weight: 0.9, steps: [['intent'], ['killing'], ['group']], gap: 3 },
  { category: 'threat', weight: 0.75, steps: [['intent'], ['harming'], ['group']], gap: 3 },
  { category: 'threat', weight: 0.75, steps: [['intent'], ['doom']], gap: 3 },
  { category: 'threat', weight: 0.6, steps: [['intent'], ['killing', 'harming'], ['victim']], gap: 1 },
  { category: 'threat', weight: 0.6, steps: [['illWish']] },

  { category: 'harassment', weight: 0.6, steps: [['hostility']] },
  { category: 'harassment', weight: 0.5, steps: [['addressee'], ['insult', 'doubtfulSlur']], gap: 4 },
  { category: 'harassment', weight: 0.45, steps: [['you'], ['scorn', 'insult']], gap: 3 },
  { category: 'harassment', weight: 0.2, steps: [['rudeness']] },

  { category: 'insult', weight: 0.45, steps: [['insult']] },
  { category: 'insult', weight: 0.3, steps: [['someone'], ['scorn']], gap: 3 },
  { category: 'insult', weight: 0.3, steps: [['scorn'], ['people', 'scorn', 'vermin']], gap: 1 },
  { category: 'insult', weight: 0.3, steps: [['people'], ['are'], ['scorn', 'vermin']], gap: 1 },
  { category: 'insult', weight: 0.2, steps: [['you', 'someone'], ['vermin']], gap: 1 },
  { category: 'insult', weight: 0.2, steps: [['scorn']] },

  { category: 'sexual', weight: 0.4, steps: [['sexual']] },
  { category: 'profanity', weight: 0.3, steps: [['swearing']] },
  { category: 'profanity', weight: 0.15, steps: [['mildSwearing']] },
];

function applies({ steps, gap = 0 }: Rule, terms: readonly Found<Term>[], words: readonly Word[]): boolean {
  let ends: Set<number> | undefined;

  function follows(first: number): boolean {
    if (!ends) return true;
    for (let end = first - 1; end >= first - 1 - gap; end -= 1) {
      if (ends.has(end) && words[end]?.sentence === words[first]?.sentence) return true;
    }
    return false;
  }

  for (const step of steps) {
    const reached = terms.filter(({ kind, first }) => step.includes(kind) && follows(first));
    if (reached.length === 0) return false;
    ends = new Set(reached.map(({ last }) => last));
  }
  return true;
}

const GRAVE = 0.9;
const QUOTED = new Map(RULES.map((rule) => [rule, { ...rule, weight: Math.min(rule.weight, 0.45) }]));

/**
 * Others' words never get a text rejected, and do not count in one that objects to something.
 * A grave quotation is still shown to a moderator, since objecting is an easy disguise.
 */
export function rulesThatApply(words: readonly Word[]): Rule[] {
  const terms = findTerms(words);
  const own = ownTerms(terms, words);
  const objects = terms.some(({ kind }) => kind === 'objection');
  return RULES.filter((rule) => applies(rule, terms, words)).flatMap((rule) => {
    if (applies(rule, own, words)) return rule;
    return objects && rule.weight < GRAVE ? [] : (QUOTED.get(rule) ?? []);
  });
}
