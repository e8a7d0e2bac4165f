import { fold, type Word, wordsOf } from './words.ts';

/** A phrase that was found, by the indexes of its first and last words. */
export interface Found<Kind> {
  readonly kind: Kind;
  readonly first: number;
  readonly last: number;
}

interface Branch<Kind> {
  readonly ends: Set<Kind>;
  readonly next: Map<string, Branch<Kind>>;
}

const newBranch = <Kind>(): Branch<Kind> => ({ ends: new Set(), next: new Map() });

/** Finds listed phrases as whole words, in the order of their first words, however long the lists are. */
export function phraseFinder<Kind extends string>(
  lists: Readonly<Record<Kind, readonly string[]>>,
): (words: readonly Word[]) => Found<Kind>[] {
  const root = newBranch<Kind>();

  function add(kind: Kind, phrase: string): void {
    let branch = root;
    for (const { text } of wordsOf(fold(phrase))) {
      const next = branch.next.get(text) ?? newBranch();
      branch.next.set(text, next);
      branch = next;
    }
    branch.ends.add(kind);
  }

  function startingAt(words: readonly Word[], first: number): Found<Kind>[] {
    const found: Found<Kind>[] = [];
    let branch: Branch<Kind> | undefined = root;
    for (let last = first; branch; last += 1) {
      branch = branch.next.get(words[last]?.text ?? '');
      for (const kind of branch?.ends ?? []) found.push({ kind, first, last });
    }
    return found;
  }

  for (const kind of Object.keys(lists) as Kind[]) {
    for (const phrase of lists[kind]) add(kind, phrase);
  }
  return (words) => words.flatMap((_, first) => startingAt(words, first));
}
