import { type Aggregate, type EventOf, event, id, notPersonal } from '../schema.ts';

// A slug is the words of a title and then a code. The code alone makes it unique, so the words never
// have to be claimed, and no slug tells whether someone else has a draft of the same name.

export const stream = (code: string): Aggregate<Holder, Event> => ({
  name: `blogCode-${code}`,
  initial: null,
  evolve: (_holder, { data }) => data.blogId,
});

export const events = {
  BlogCodeTaken: event({
    summary: "The code that ends a blog's slug was set aside, for good. It owes nothing to the title.",
    facts: { code: notPersonal, blogId: id },
  }),
};
export type Event = EventOf<typeof events>;

/** The id of the blog that has the code. */
export type Holder = string | null;

export function take(holder: Holder, code: string, blogId: string): Event[] {
  return holder ? [] : [{ type: 'BlogCodeTaken', data: { code, blogId } }];
}

const MOST_CODE_POINTS = 60;
const WORD = /[\p{L}\p{N}][\p{L}\p{M}\p{N}]*/gu;
const UNWRITTEN = /['’\p{Default_Ignorable_Code_Point}]/gu;

/** What makes two spellings one slug. */
export const canonicalSlug = (slug: string): string => slug.normalize('NFKC').toLowerCase().normalize('NFKC');

export function slugOf(title: string, code: string): string {
  const words = canonicalSlug(title.replace(UNWRITTEN, '')).match(WORD) ?? [];
  const stem = [...words.join('-')].slice(0, MOST_CODE_POINTS).join('').replace(/-$/, '');
  return `${stem || 'blog'}-${code}`;
}

export const retitled = (slug: string, title: string): string =>
  slugOf(title, slug.slice(slug.lastIndexOf('-') + 1));
