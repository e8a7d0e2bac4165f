import * as Comment from '../../domain/blogs/comment.ts';
import { conflict, notFound } from '../../domain/refusal.ts';
import { isOwnOrOnOwn } from '../../projections/audience.ts';
import { canSeeBlogComment } from '../../projections/blogs/audience.ts';
import { requireBlogComment } from '../../projections/blogs/comment-queries.ts';
import { requireBlog } from '../../projections/blogs/queries.ts';
import { blogComments } from '../../projections/blogs/tables.ts';
import { type AnyCommand, type Command, idFor } from '../engine/command.ts';
import { type Content, content } from '../engine/content.ts';
import { execute } from '../engine/execute.ts';

/** Gives the new comment's id. */
export async function addBlogComment(command: Command, blogId: string, content: string): Promise<string> {
  const { status, author } = await requireBlog(command.view, blogId);
  if (status !== 'Published') throw conflict('A draft takes no comments.');
  const commentId = idFor(command, 'blog comment');
  const ids = { commentId, authorId: command.actorId, blogId, blogAuthorId: author.id };
  await execute(command, Comment.stream(commentId), (comment) => Comment.add(comment, ids, content));
  return commentId;
}

export async function editBlogComment(command: Command, commentId: string, content: string): Promise<void> {
  await requireBlogComment(command.view, commentId);
  await execute(command, Comment.stream(commentId), (comment) =>
    Comment.edit(comment, command.actorId, content),
  );
}

export async function deleteBlogComment(command: Command, commentId: string): Promise<void> {
  if (!(await blogCommentContent.isInReach(command.view, commentId))) throw notFound('Comment');
  await execute(command, Comment.stream(commentId), (comment) => Comment.remove(comment, command.actorId));
}

export async function discardBlogComment(command: AnyCommand, commentId: string): Promise<void> {
  await execute(command, Comment.stream(commentId), Comment.discard);
}

export const blogCommentContent: Content = content({
  type: 'BlogComment',
  table: blogComments,
  audience: canSeeBlogComment,
  belongsTo: isOwnOrOnOwn('blogs', 'blog_id'),
  text: ['content'],
  isGone: 'deleted',
  context: `select 'Blog', item.blog_id`,
  discard: discardBlogComment,
});
