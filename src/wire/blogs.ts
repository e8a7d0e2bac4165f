import { z } from 'zod';
import { STATUSES } from '../domain/blogs/blog.ts';
import type { BlogRow, FullBlog } from '../projections/blogs/queries.ts';
import { presentUser, UserSummary } from './accounts.ts';
import type { ViewContext } from './context.ts';
import { id, timestamp } from './fields.ts';
import { Media, presentAllMedia } from './media.ts';

export const BlogSummary = z
  .object({
    id,
    slug: z.string(),
    title: z.string(),
    summary: z.string(),
    tags: z.array(z.string()),
    author: UserSummary,
    coverImage: Media.nullable(),
    status: z.enum(STATUSES),
    commentsCount: z.int(),
    createdAt: timestamp,
    updatedAt: timestamp,
    publishedAt: timestamp.nullable().meta({ description: 'When it was first published.' }),
    isHidden: z.boolean().optional().meta({ description: 'By a moderator. For the author only.' }),
  })
  .meta({ id: 'BlogSummary' });

export function presentBlogSummary(context: ViewContext, blog: BlogRow): z.output<typeof BlogSummary> {
  return {
    id: blog.id,
    slug: blog.slug,
    title: blog.title,
    summary: blog.summary,
    tags: blog.tags,
    author: presentUser(context, blog.author),
    coverImage: presentAllMedia(context, blog.covers)[0] ?? null,
    status: blog.status,
    commentsCount: blog.commentsCount,
    createdAt: blog.createdAt,
    updatedAt: blog.updatedAt,
    publishedAt: blog.publishedAt,
    isHidden: blog.author.id === context.view.viewerId ? blog.hidden : undefined,
  };
}

export const Blog = BlogSummary.extend({
  content: z.string().meta({ description: 'Markdown, as typed.' }),
  contentHtml: z.string().meta({ description: 'Sanitised: safe to put in a page as it is.' }),
}).meta({ id: 'Blog' });

export async function presentBlog(context: ViewContext, blog: FullBlog): Promise<z.output<typeof Blog>> {
  const { content } = blog;
  const contentHtml = await context.platform.markdown.render(content, blog.author.id);
  return { ...presentBlogSummary(context, blog), content, contentHtml };
}
