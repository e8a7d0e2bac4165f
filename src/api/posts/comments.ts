import { z } from 'zod';
import { addComment, deleteComment, editComment } from '../../commands/posts/comments.ts';
import { mapSlice } from '../../projections/paging.ts';
import {
  firstReplies,
  listComments,
  listReplies,
  requireComment,
  requireCommentOrPlaceholder,
} from '../../projections/posts/comment-queries.ts';
import { requirePost } from '../../projections/posts/post-queries.ts';
import { Comment, presentComment } from '../../wire/comments.ts';
import { presentEach, type ViewContext } from '../../wire/context.ts';
import { choice, filledText, flag, guid, text } from '../../wire/fields.ts';
import { mediaIds } from '../../wire/media.ts';
import { list } from '../http/lists.ts';
import { created, noContent, ok } from '../http/replies.ts';
import { type Route, route } from '../http/route.ts';

const Thread = Comment.extend({
  replies: z.array(Comment).optional().meta({ description: 'The first three, with `includeReplies`.' }),
}).meta({ id: 'Thread' });

async function showComment(context: ViewContext, commentId: string): Promise<z.output<typeof Comment>> {
  return presentComment(context, await requireComment(context.view, commentId));
}

export const commentRoutes: Route[] = [
  route('POST /api/Comment', {
    summary: 'Comment on a post, or reply to a comment',
    access: 'User',
    body: (settings) =>
      z.object({
        postId: guid,
        content: text(settings.MAX_COMMENT_LENGTH).default(''),
        mediaIds: mediaIds(settings),
        parentCommentId: guid.optional(),
      }),
    reply: created(Comment),
    handle: async (call) => showComment(call, await addComment(call.command, call.body)),
  }),

  route('GET /api/Comment/post/{postId}', {
    summary: "A post's comments",
    description: '`sort=top` puts those with the most reactions and replies first.',
    access: 'User',
    query: { sort: choice(['recent', 'top']).default('recent'), includeReplies: flag.default(false) },
    reply: list(Thread, { cursors: true }),
    async handle(call) {
      const { view, params, query, paging } = call;
      await requirePost(view, params.postId);
      const comments = await listComments(view, params.postId, query.sort, paging);
      const replies = query.includeReplies ? await firstReplies(view, comments.items) : undefined;
      return mapSlice(comments, (comment) => ({
        ...presentComment(call, comment),
        replies: replies
          ?.filter(({ parentCommentId }) => parentCommentId === comment.id)
          .map((reply) => presentComment(call, reply)),
      }));
    },
  }),

  route('GET /api/Comment/{commentId}', {
    summary: 'Read a comment',
    access: 'User',
    reply: ok(Comment),
    handle: (call) => showComment(call, call.params.commentId),
  }),

  route('GET /api/Comment/{commentId}/replies', {
    summary: 'The direct replies to a comment',
    access: 'User',
    reply: list(Comment, { cursors: true }),
    async handle(call) {
      await requireCommentOrPlaceholder(call.view, call.params.commentId);
      return presentEach(call, presentComment, listReplies(call.view, call.params.commentId, call.paging));
    },
  }),

  route('PUT /api/Comment/{commentId}', {
    summary: 'Edit a comment',
    access: 'User',
    body: (settings) => z.object({ content: filledText(settings.MAX_COMMENT_LENGTH) }),
    reply: ok(Comment),
    async handle(call) {
      await editComment(call.command, call.params.commentId, call.body.content);
      return showComment(call, call.params.commentId);
    },
  }),

  route('DELETE /api/Comment/{commentId}', {
    summary: 'Delete a comment',
    description:
      "For its author, or the post's, whoever has blocked whom. Its replies stay, under a placeholder.",
    access: 'User',
    reply: noContent,
    handle: ({ command, params }) => deleteComment(command, params.commentId),
  }),
];
