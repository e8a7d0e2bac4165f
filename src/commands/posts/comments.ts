import * as Comment from '../../domain/posts/comment.ts';
import { forbidden, invalid, notFound } from '../../domain/refusal.ts';
import { canSeeComment, isInAudienceOf, isOwnOrOnOwn } from '../../projections/audience.ts';
import { requireComment } from '../../projections/posts/comment-queries.ts';
import { requirePost } from '../../projections/posts/post-queries.ts';
import { comments } from '../../projections/posts/tables.ts';
import { type AnyCommand, type Command, idFor } from '../engine/command.ts';
import { type Content, content } from '../engine/content.ts';
import { execute, stateOf } from '../engine/execute.ts';
import { authorizeGroupDeletion } from '../groups/moderation.ts';
import { attachMedia } from '../media.ts';
import { mentionedIn } from './mentions.ts';

export interface CommentInput {
  readonly postId: string;
  readonly content: string;
  readonly parentCommentId?: string;
  readonly mediaIds?: readonly string[];
}

/** Gives the new comment's id. */
export async function addComment(
  command: Command,
  { postId, content, parentCommentId, mediaIds }: CommentInput,
): Promise<string> {
  const post = await requirePost(command.view, postId);
  if (!post.can_comment) throw forbidden("The post's author does not let you comment on it.");
  const parent = parentCommentId ? await requireComment(command.view, parentCommentId) : undefined;
  if (parent && parent.postId !== postId)
    throw invalid('parentCommentId', 'That comment is on another post.');

  const ids = {
    commentId: idFor(command, 'comment'),
    authorId: command.actorId,
    postId,
    postAuthorId: post.author_id,
    parentId: parent?.id,
    parentAuthorId: parent?.author.id,
  };
  if (content.trim() === '' && !mediaIds?.length) throw invalid('content', 'A comment needs text or a file.');
  const holder = {
    use: 'Comment',
    itemId: ids.commentId,
    itemStream: Comment.stream(ids.commentId).name,
  } as const;
  const text = {
    content,
    mentionedIds: await mentionedIn(command, content),
    mediaIds: await attachMedia(command, { mediaIds }, holder),
  };
  await execute(command, Comment.stream(ids.commentId), (comment) => Comment.add(comment, ids, text), {
    isLikelyNew: true,
  });
  return ids.commentId;
}

export async function editComment(command: Command, commentId: string, content: string): Promise<void> {
  await requireComment(command.view, commentId);
  const before = await stateOf(command.services, Comment.stream(commentId));
  const former = { text: before?.content ?? '', mentionedIds: before?.mentionedIds ?? [] };
  const text = { content, mentionedIds: await mentionedIn(command, content, former) };
  await execute(command, Comment.stream(commentId), (comment) =>
    Comment.edit(comment, command.actorId, text),
  );
}

export async function deleteComment(command: Command, commentId: string): Promise<void> {
  if (await authorizeGroupDeletion(command, 'Comment', commentId)) return discardComment(command, commentId);
  if (!(await commentContent.isInReach(command.view, commentId))) throw notFound('Comment');
  await execute(command, Comment.stream(commentId), (comment) => Comment.remove(comment, command.actorId));
}

export async function discardComment(command: AnyCommand, commentId: string): Promise<void> {
  await execute(command, Comment.stream(commentId), Comment.discard);
}

export const commentContent: Content = content({
  type: 'Comment',
  table: comments,
  audience: canSeeComment,
  belongsTo: isOwnOrOnOwn('posts', 'post_id', isInAudienceOf),
  text: ['content'],
  media: 'item.media_ids',
  isGone: 'deleted',
  context: `values ('Post', item.post_id), ('Comment', item.parent_id)`,
  discard: discardComment,
});
