import { z } from 'zod';
import { COVER_FIELD, createBlog, deleteBlog, editBlog, setBlogStatus } from '../../commands/blogs/blogs.ts';
import { STATUSES, type Status } from '../../domain/blogs/blog.ts';
import { canonicalTag } from '../../domain/posts/tags.ts';
import type { Settings } from '../../platform/settings.ts';
import {
  listOwnBlogs,
  listPublishedBlogs,
  readBlog,
  readBlogBySlug,
} from '../../projections/blogs/queries.ts';
import { Blog, BlogSummary, presentBlog, presentBlogSummary } from '../../wire/blogs.ts';
import { presentEach, type ViewContext } from '../../wire/context.ts';
import { decidesAudience } from '../../wire/field-names.ts';
import { choice, guid, label, storable, text } from '../../wire/fields.ts';
import { list } from '../http/lists.ts';
import { created, noContent, ok } from '../http/replies.ts';
import { type Route, route } from '../http/route.ts';

const MOST_TAGS = 20;
/** Beyond this a database index could not hold a tag. */
const MOST_TAG_BYTES = 1000;

const tag = label(50)
  .transform((typed) => typed.replace(/^[#＃]\s*/, ''))
  .refine((name) => name !== '', 'This cannot be empty.')
  .refine((name) => Buffer.byteLength(canonicalTag(name)) <= MOST_TAG_BYTES, 'This tag is too long.');

function firstSpellings(names: string[]): string[] {
  const canonical = names.map(canonicalTag);
  return names.filter((name, index) => canonical.indexOf(canonicalTag(name)) === index);
}

function splitTags(typed: string): unknown {
  try {
    if (/^\s*\[\s*["\]]/.test(typed)) return JSON.parse(typed);
  } catch {
    // A tag may begin with a bracket too.
  }
  return typed.split(/[,，、]/).filter((part) => part.trim());
}

/** An array; or, from a form, a repeated field, a list with commas or the JSON of an array. */
const tags = z
  .preprocess(
    (value) => (typeof value === 'string' ? splitTags(value) : value),
    z.array(tag, 'This must be a list of tags.').max(MOST_TAGS, `The limit is ${MOST_TAGS} tags.`),
  )
  .transform(firstSpellings);

const status = decidesAudience(choice(STATUSES));
const title = label(200);
const summary = text(500);
const content = (settings: Settings): z.ZodString =>
  text(settings.MAX_BLOG_LENGTH).meta({ description: 'Markdown.' });
const cover = { field: COVER_FIELD, most: () => 1 };

const published = list(BlogSummary, { sortBy: ['publishedAt'] });

async function showBlog(context: ViewContext, blogId: string): Promise<z.output<typeof Blog>> {
  return presentBlog(context, await readBlog(context.view, blogId));
}

function statusRoute(verb: 'publish' | 'unpublish', wanted: Status, purpose: string): Route {
  return route(`POST /api/Blog/{blogId}/${verb}`, {
    summary: purpose,
    access: 'User',
    reply: ok(Blog),
    async handle(call) {
      await setBlogStatus(call.command, call.params.blogId, wanted);
      return showBlog(call, call.params.blogId);
    },
  });
}

export const writingRoutes: Route[] = [
  route('POST /api/Blog', {
    summary: 'Begin a blog',
    description: 'It is a draft unless `status` says otherwise. Its slug comes from this title, for good.',
    access: 'User',
    files: cover,
    body: (settings) =>
      z.object({
        title,
        content: content(settings).default(''),
        summary: summary.default(''),
        tags: tags.default([]),
        status: status.default('Draft'),
      }),
    reply: created(Blog),
    handle: async (call) => showBlog(call, await createBlog(call.command, call.body, call.files)),
  }),

  route('PUT /api/Blog/{blogId}', {
    summary: 'Edit a blog, or replace its cover',
    description: 'Changes only the fields that are sent. The slug stays.',
    access: 'User',
    files: cover,
    body: (settings) => z.object({ title, content: content(settings), summary, tags, status }).partial(),
    reply: ok(Blog),
    async handle(call) {
      await editBlog(call.command, call.params.blogId, call.body, call.files);
      return showBlog(call, call.params.blogId);
    },
  }),

  statusRoute('publish', 'Published', 'Publish a draft'),
  statusRoute('unpublish', 'Draft', 'Make a blog a draft again'),

  route('DELETE /api/Blog/{blogId}/cover', {
    summary: "Remove a blog's cover",
    access: 'User',
    reply: noContent,
    handle: ({ command, params }) => editBlog(command, params.blogId, { coverId: undefined }),
  }),

  route('DELETE /api/Blog/{blogId}', {
    summary: 'Delete a blog and its comments, for good',
    access: 'User',
    reply: noContent,
    handle: ({ command, params }) => deleteBlog(command, params.blogId),
  }),
];

export const readingRoutes: Route[] = [
  route('GET /api/Blog', {
    summary: 'Published blogs',
    access: 'optional',
    query: { authorId: guid.optional(), tag: tag.optional() },
    reply: published,
    handle: (call) =>
      presentEach(call, presentBlogSummary, listPublishedBlogs(call.view, call.query, call.paging)),
  }),

  route('GET /api/Blog/author/{authorId}', {
    summary: "A member's published blogs",
    access: 'optional',
    reply: published,
    handle: (call) =>
      presentEach(call, presentBlogSummary, listPublishedBlogs(call.view, call.params, call.paging)),
  }),

  route('GET /api/Blog/tag/{tag}', {
    summary: 'Published blogs with a tag',
    access: 'optional',
    params: { tag },
    reply: published,
    handle: (call) =>
      presentEach(call, presentBlogSummary, listPublishedBlogs(call.view, call.params, call.paging)),
  }),

  route('GET /api/Blog/mine', {
    summary: "The caller's blogs, drafts included",
    access: 'User',
    query: { status: choice(STATUSES).optional() },
    reply: list(BlogSummary, { sortBy: ['createdAt', 'updatedAt'] }),
    handle: (call) =>
      presentEach(call, presentBlogSummary, listOwnBlogs(call.view, call.query.status, call.paging)),
  }),

  route('GET /api/Blog/slug/{slug}', {
    summary: 'Read a blog by its slug',
    access: 'optional',
    params: { slug: storable },
    reply: ok(Blog),
    handle: async (call) => presentBlog(call, await readBlogBySlug(call.view, call.params.slug)),
  }),

  route('GET /api/Blog/{blogId}', {
    summary: 'Read a blog',
    access: 'optional',
    reply: ok(Blog),
    handle: (call) => showBlog(call, call.params.blogId),
  }),
];
