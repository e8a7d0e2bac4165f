import type { AnyCommand } from '../../commands/engine/command.ts';
import { viewAs } from '../../commands/engine/command.ts';
import { type Notice, notify } from '../../commands/notifications.ts';
import { POPULAR_REACTIONS } from '../../domain/notifications/milestones.ts';
import { findAuthorTotals, findPost, type PostReach } from '../../projections/posts/post-queries.ts';
import { findReactionCount } from '../../projections/posts/reaction-queries.ts';
import type { ReactorHandlers } from '../engine/reactor.ts';
import { celebrate } from './friendships.ts';

export function notifyEach(
  command: AnyCommand,
  memberIds: readonly string[],
  notice: Omit<Notice, 'memberId'>,
): Promise<unknown> {
  return Promise.all(memberIds.map((memberId) => notify(command, { ...notice, memberId })));
}

/**
 * Also after an edit, which may name someone new or let someone see the post for the first time.
 * Each is told once, of what concerns them most: a tag, else a mention, else the share. Gives their ids.
 */
export async function announcePost(command: AnyCommand, post: PostReach): Promise<string[]> {
  const { postId, authorId: senderId, sharedPostId, taggedIds } = post;
  const mentionedIds = post.mentionedIds.filter((id) => !taggedIds.includes(id));
  const named = [...taggedIds, ...mentionedIds];
  const original = sharedPostId ? await findPost(viewAs(command, senderId), sharedPostId) : undefined;
  await Promise.all([
    notifyEach(command, mentionedIds, { type: 'PostMentioned', senderId, context: { postId } }),
    notifyEach(command, taggedIds, { type: 'PostTagged', senderId, context: { postId } }),
    original &&
      !named.includes(original.author_id) &&
      notify(command, {
        type: 'PostShared',
        memberId: original.author_id,
        senderId,
        context: { postId: original.id, shareId: postId },
      }),
  ]);
  return named.concat(original?.author_id ?? []);
}

async function celebratePosting(
  command: AnyCommand,
  { authorId: memberId, postId }: PostReach,
): Promise<void> {
  const totals = await findAuthorTotals(command.services.db, { memberId });
  await Promise.all([
    totals?.first_post_id === postId && notify(command, { type: 'FirstPost', memberId, context: { postId } }),
    celebrate(command, memberId, 'posts', totals?.posts),
  ]);
}

async function celebratePopularity(command: AnyCommand, memberId: string, postId: string): Promise<void> {
  const { count = 0 } = (await findReactionCount(command.services.db, { postId })) ?? {};
  if (count < POPULAR_REACTIONS) return;
  await notify(command, { type: 'PopularPost', memberId, context: { postId, count: POPULAR_REACTIONS } });
}

export const postNotifications: ReactorHandlers = {
  PostCreated: ({ data }, command) =>
    Promise.all([announcePost(command, data), celebratePosting(command, data)]),
  PostEdited: ({ data }, command) => announcePost(command, data),
  ReactionAdded({ data: { postId, commentId, authorId, memberId } }, command) {
    const context = commentId ? { postId, commentId, kind: 'commentReaction' } : { postId };
    return Promise.all([
      notify(command, { type: 'PostLiked', memberId: authorId, senderId: memberId, context }),
      !commentId && celebratePopularity(command, authorId, postId),
    ]);
  },
};
