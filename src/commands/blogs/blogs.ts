import * as Blog from '../../domain/blogs/blog.ts';
import * as Slug from '../../domain/blogs/slug.ts';
import { invalid } from '../../domain/refusal.ts';
import type { UploadedFile } from '../../platform/media/uploads.ts';
import { canSeeBlog } from '../../projections/blogs/audience.ts';
import { requireBlog } from '../../projections/blogs/queries.ts';
import { blogs } from '../../projections/blogs/tables.ts';
import { type AnyCommand, type Command, idFor } from '../engine/command.ts';
import { type Content, content } from '../engine/content.ts';
import { execute, stateOf } from '../engine/execute.ts';
import { requireOneFile, storeMedia } from '../media.ts';

export const COVER_FIELD = 'coverImage';

const CODE_LENGTH = 8;

async function takeCode(command: Command, blogId: string): Promise<string> {
  for (let attempt = 0; ; attempt++) {
    const code = idFor(command, `blog code ${attempt}`).slice(0, CODE_LENGTH);
    const { state } = await execute(command, Slug.stream(code), (holder) => Slug.take(holder, code, blogId));
    if (state === blogId) return code;
  }
}

async function requireRenderable({ services, actorId }: Command, content: string | undefined): Promise<void> {
  if (content === undefined || (await services.markdown.isRenderable(content, actorId))) return;
  throw invalid('content', 'Its tables, lists or repeated links would make too large a page.');
}

/** Gives the change that makes the file the cover, or no change if there is no file. */
async function storeCover(
  command: Command,
  blogId: string,
  files: readonly UploadedFile[],
): Promise<Pick<Blog.Changes, 'coverId'>> {
  if (files.length === 0) return {};
  requireOneFile(files, COVER_FIELD, 'image');
  const holder = { use: 'Blog', itemId: blogId, itemStream: Blog.stream(blogId).name } as const;
  const [coverId] = await storeMedia(command, files, holder);
  return { coverId };
}

/** Gives the new blog's id. */
export async function createBlog(
  command: Command,
  writing: Blog.Writing,
  files: readonly UploadedFile[] = [],
): Promise<string> {
  await requireRenderable(command, writing.content);
  const blogId = idFor(command, 'blog');
  const blog = {
    ...writing,
    ...(await storeCover(command, blogId, files)),
    blogId,
    authorId: command.actorId,
    slug: Slug.slugOf(writing.title, await takeCode(command, blogId)),
  };
  await execute(command, Blog.stream(blogId), (state) => Blog.create(state, blog, command.now));
  return blogId;
}

export async function editBlog(
  command: Command,
  blogId: string,
  changes: Blog.Changes,
  files: readonly UploadedFile[] = [],
): Promise<void> {
  const { services, actorId, now } = command;
  const stream = Blog.stream(blogId);
  await requireBlog(command.view, blogId);
  await requireRenderable(command, changes.content);
  // Nobody else may leave a file under the blog's id, even one that is never used.
  if (files.length > 0) Blog.requireAuthor(await stateOf(services, stream), actorId);
  const cover = await storeCover(command, blogId, files);
  await execute(command, stream, (state) => Blog.edit(state, actorId, { ...changes, ...cover }, now));
}

export async function setBlogStatus(command: Command, blogId: string, status: Blog.Status): Promise<void> {
  await requireBlog(command.view, blogId);
  await execute(command, Blog.stream(blogId), (state) =>
    Blog.setStatus(state, command.actorId, status, command.now),
  );
}

export async function deleteBlog(command: Command, blogId: string): Promise<void> {
  await requireBlog(command.view, blogId);
  await execute(command, Blog.stream(blogId), (state) => Blog.remove(state, command.actorId));
}

async function discardBlog(command: AnyCommand, blogId: string): Promise<void> {
  await execute(command, Blog.stream(blogId), Blog.discard);
}

export const blogContent: Content = content({
  type: 'Blog',
  table: blogs,
  audience: canSeeBlog,
  text: ['title', 'summary', "array_to_string(tags, ', ')", 'content'],
  media: 'array[item.cover_id]',
  discard: discardBlog,
});
