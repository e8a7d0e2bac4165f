import { z } from 'zod';
import { addBlogComment, deleteBlogComment, editBlogComment } from '../../commands/blogs/comments.ts';
import {
  type BlogCommentRow,
  listBlogComments,
  requireBlogComment,
} from '../../projections/blogs/comment-queries.ts';
import { requireBlog } from '../../projections/blogs/queries.ts';
import { presentUser, UserSummary } from '../../wire/accounts.ts';
import { presentEach, type ViewContext } from '../../wire/context.ts';
import { filledText, guid, id, timestamp } from '../../wire/fields.ts';
import { list } from '../http/lists.ts';
import { created, noContent, ok } from '../http/replies.ts';
import { type Route, route } from '../http/route.ts';

const BlogComment = z
  .object({
    id,
    blogId: id,
    author: UserSummary,
    content: z.string().meta({ description: 'Plain text.' }),
    createdAt: timestamp,
    editedAt: timestamp.nullable(),
  })
  .meta({ id: 'BlogComment' });

function presentComment(context: ViewContext, comment: BlogCommentRow): z.output<typeof BlogComment> {
  return { ...comment, author: presentUser(context, comment.author) };
}

async function showComment(context: ViewContext, commentId: string): Promise<z.output<typeof BlogComment>> {
  return presentComment(context, await requireBlogComment(context.view, commentId));
}

export const blogCommentRoutes: Route[] = [
  route('POST /api/blog-comments', {
    summary: 'Comment on a published blog',
    access: 'User',
    body: (settings) => z.object({ blogId: guid, content: filledText(settings.MAX_COMMENT_LENGTH) }),
    reply: created(BlogComment),
    handle: async (call) =>
      showComment(call, await addBlogComment(call.command, call.body.blogId, call.body.content)),
  }),

  route('GET /api/blog-comments/blog/{blogId}', {
    summary: "A blog's comments",
    access: 'User',
    reply: list(BlogComment, { cursors: true }),
    async handle(call) {
      await requireBlog(call.view, call.params.blogId);
      return presentEach(call, presentComment, listBlogComments(call.view, call.params.blogId, call.paging));
    },
  }),

  route('GET /api/blog-comments/{commentId}', {
    summary: 'Read a comment on a blog',
    access: 'User',
    reply: ok(BlogComment),
    handle: (call) => showComment(call, call.params.commentId),
  }),

  route('PUT /api/blog-comments/{commentId}', {
    summary: 'Edit a comment on a blog',
    access: 'User',
    body: (settings) => z.object({ content: filledText(settings.MAX_COMMENT_LENGTH) }),
    reply: ok(BlogComment),
    async handle(call) {
      await editBlogComment(call.command, call.params.commentId, call.body.content);
      return showComment(call, call.params.commentId);
    },
  }),

  route('DELETE /api/blog-comments/{commentId}', {
    summary: 'Delete a comment on a blog',
    description: "For its author, or the blog's.",
    access: 'User',
    reply: noContent,
    handle: ({ command, params }) => deleteBlogComment(command, params.commentId),
  }),
];
