import { z } from 'zod';
import { writing } from '../moderation/targets.ts';
import { conflict, forbidden, found, invalid } from '../refusal.ts';
import { type Aggregate, type EventOf, event, id, instant, itemKey } from '../schema.ts';
import { retitled } from './slug.ts';

export const STATUSES = ['Draft', 'Published'] as const;
export type Status = (typeof STATUSES)[number];

export const stream = (blogId: string): Aggregate<State, Event> => ({
  name: `blog-${blogId}`,
  initial: null,
  evolve,
  lastEventSuffices: true,
});

const blog = { blogId: id, authorId: id };
const standing = { status: z.enum(STATUSES), publishedAt: instant.optional(), coverId: id.optional() };
const text = {
  title: z.string(),
  slug: z.string(),
  summary: z.string(),
  content: z.string(),
  tags: z.array(z.string()),
};

export type Blog = z.output<z.ZodObject<typeof blog & typeof standing & typeof text>>;
export type Writing = Pick<Blog, 'title' | 'summary' | 'content' | 'tags' | 'status'>;
export type Changes = Partial<Writing & Pick<Blog, 'coverId'>>;

export const events = {
  BlogWritten: event({
    summary:
      'A member began, edited, published or withdrew a blog. The event holds the whole new version; `content` is Markdown.',
    facts: { ...blog, ...standing, replacesCoverId: id.optional() },
    personal: { fields: text, key: ({ blogId, authorId }) => itemKey(blogId, authorId) },
    forOthers: ({ blogId, authorId, status, title, summary, content, tags }) =>
      status === 'Published'
        ? writing('Blog', blogId, authorId, { title, summary, content, tags })
        : undefined,
  }),
  BlogDeleted: event({
    summary: 'A blog was deleted, with its comments and cover.',
    facts: blog,
    erases: ({ blogId }) => [blogId],
  }),
};
export type Event = EventOf<typeof events>;

export type State = Blog | 'deleted' | null;

function evolve(_state: State, { type, data }: Event): State {
  if (type === 'BlogDeleted') return 'deleted';
  const { replacesCoverId: _, title = '', slug = '', summary = '', content = '', tags = [], ...facts } = data;
  return { ...facts, title, slug, summary, content, tags };
}

/**
 * A blog keeps the date of its first publication, so that withdrawing it is no way back to the top.
 * Its address follows its title until then, and never after.
 */
function written(blog: Blog, now: Date, replacesCoverId?: string): Event[] {
  const isPublished = blog.status === 'Published';
  if (isPublished && blog.content.trim() === '')
    throw invalid('content', 'A published blog cannot be empty.');
  const publishedAt = blog.publishedAt ?? (isPublished ? now.toISOString() : undefined);
  const slug = blog.publishedAt ? blog.slug : retitled(blog.slug, blog.title);
  return [{ type: 'BlogWritten', data: { ...blog, slug, publishedAt, replacesCoverId } }];
}

export function requireAuthor(state: State, memberId: string): Blog {
  const blog = found(state === 'deleted' ? null : state, 'Blog');
  if (blog.authorId !== memberId) throw forbidden('Only its author can change a blog.');
  return blog;
}

export function create(state: State, blog: Omit<Blog, 'publishedAt'>, now: Date): Event[] {
  return state ? [] : written(blog, now);
}

export function edit(state: State, memberId: string, changes: Changes, now: Date): Event[] {
  const blog = requireAuthor(state, memberId);
  const edited = { ...blog, ...changes };
  if (JSON.stringify(edited) === JSON.stringify(blog)) return [];
  return written(edited, now, edited.coverId === blog.coverId ? undefined : blog.coverId);
}

export function setStatus(state: State, memberId: string, status: Status, now: Date): Event[] {
  if (requireAuthor(state, memberId).status === status)
    throw conflict(`This blog is ${status === 'Published' ? 'already' : 'not'} published.`);
  return edit(state, memberId, { status }, now);
}

export function remove(state: State, memberId: string): Event[] {
  return discard(requireAuthor(state, memberId));
}

/** Deletes a blog on a moderator's behalf. */
export function discard(state: State): Event[] {
  if (state === null || state === 'deleted') return [];
  return [{ type: 'BlogDeleted', data: { blogId: state.blogId, authorId: state.authorId } }];
}
