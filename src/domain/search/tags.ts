import { canonicalTag } from '../posts/tags.ts';
import { fold } from './text.ts';

export interface TagCount {
  /** In its canonical spelling. */
  readonly tag: string;
  readonly postsCount: number;
}

/** What a tag is searched by. Unlike its canonical spelling, this has no accents. */
export const foldTag = (tag: string): string => fold(canonicalTag(tag));

/** The tags that begin with a query, their spellings added up: an exact match first, and then the most used. */
export function rankTags(query: string, spellings: readonly TagCount[]): TagCount[] {
  const prefix = foldTag(query);
  const counts = new Map<string, number>();
  for (const { tag: spelling, postsCount } of spellings) {
    const tag = canonicalTag(spelling);
    if (fold(tag).startsWith(prefix)) counts.set(tag, (counts.get(tag) ?? 0) + postsCount);
  }
  return [...counts]
    .map(([tag, postsCount]) => ({ tag, postsCount, exactness: Number(fold(tag) === prefix) }))
    .sort((a, b) => b.exactness - a.exactness || b.postsCount - a.postsCount || (a.tag < b.tag ? -1 : 1))
    .map(({ tag, postsCount }) => ({ tag, postsCount }));
}
