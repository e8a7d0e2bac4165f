import { z } from 'zod';
import { addComment, deleteComment, editComment } from '../../commands/posts/comments.ts';
import { REACTIONS } from '../../domain/posts/reaction.ts';
import {
  listComments,
  listReplies,
  requireComment,
  requireCommentOrPlaceholder,
  type ThreadRow,
} from '../../projections/posts/comment-queries.ts';
import { requirePost } from '../../projections/posts/post-queries.ts';
import { presentUser, presentUsers, UserSummary } from '../../wire/accounts.ts';
import { presentEach, type ViewContext } from '../../wire/context.ts';
import { filledText, guid, id, text, timestamp } from '../../wire/fields.ts';
import { Media, mediaIds, presentAllMedia } from '../../wire/media.ts';
import { presentCounts, ReactionCounts, UserReaction } from '../../wire/reactions.ts';
import { list } from '../http/lists.ts';
import { created, noContent, ok } from '../http/replies.ts';
import { type Route, route } from '../http/route.ts';

const Comment = z
  .object({
    id,
    postId: id,
    parentCommentId: id.nullable(),
    isDeleted: z
      .boolean()
      .meta({ description: 'A placeholder, which keeps its replies in place and has no author or text.' }),
    author: UserSummary.nullable(),
    content: z.string(),
    media: z.array(Media),
    mentions: z.array(UserSummary),
    reactions: ReactionCounts,
    userReaction: UserReaction,
    repliesCount: z.int(),
    createdAt: timestamp,
    editedAt: timestamp.nullable(),
  })
  .meta({ id: 'Comment' });

const BLANK = {
  author: null,
  content: '',
  media: [],
  mentions: [],
  reactions: presentCounts({ reactionCounts: REACTIONS.map(() => 0), userReaction: null }),
  userReaction: null,
  editedAt: null,
};

function presentComment(context: ViewContext, comment: ThreadRow): z.output<typeof Comment> {
  if (comment.isDeleted) {
    const { id, postId, parentCommentId, repliesCount, createdAt } = comment;
    return { id, postId, parentCommentId, repliesCount, createdAt, isDeleted: true, ...BLANK };
  }
  const { author, mentions, reactionCounts: _, ...plain } = comment;
  return {
    ...plain,
    author: presentUser(context, author),
    mentions: presentUsers(context, mentions),
    media: presentAllMedia(context, comment.media),
    reactions: presentCounts(comment),
  };
}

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
    summary: "A post's comments, without their replies",
    access: 'User',
    reply: list(Comment, { cursors: true }),
    async handle(call) {
      await requirePost(call.view, call.params.postId);
      return presentEach(call, presentComment, listComments(call.view, call.params.postId, call.paging));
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
