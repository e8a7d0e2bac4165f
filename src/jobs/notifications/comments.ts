import type { AnyCommand } from '../../commands/engine/command.ts';
import type { Recorded } from '../../domain/events.ts';
import { job } from '../../platform/queue/queue.ts';
import { bystandersOf, unsubscribedAmong } from '../../projections/posts/control-queries.ts';
import type { ReactorHandlers } from '../engine/reactor.ts';
import type { Job } from '../engine/worker.ts';
import { notifyEach } from './posts.ts';

/** Or the notifications of a long thread would grow with the square of its length. */
const MOST_SUBSCRIBERS_TOLD = 200;

/** Each is told once, of what concerns them most: a mention, else a reply, else a comment on their post. */
async function announceComment(
  { data }: Recorded<'CommentAdded' | 'CommentEdited'>,
  command: AnyCommand,
): Promise<void> {
  const { postId, commentId, authorId: senderId, postAuthorId, parentAuthorId, mentionedIds } = data;
  const ids = [...new Set([postAuthorId, parentAuthorId ?? postAuthorId])];
  const unsubscribed = await unsubscribedAmong(command.services.db, { postId, ids });
  const owners = ids.filter(
    (id) => !mentionedIds.includes(id) && !unsubscribed.some((each) => each.id === id),
  );
  const about = (kind?: string) => ({ senderId, context: { postId, commentId, kind } });
  await Promise.all([
    notifyEach(command, mentionedIds, { type: 'PostMentioned', ...about('commentMention') }),
    ...owners.map((id) =>
      notifyEach(command, [id], {
        type: 'PostCommented',
        ...about(id === parentAuthorId ? 'commentReply' : undefined),
      }),
    ),
  ]);
}

export const tellSubscribers: Job<{ postId: string; commentId: string; senderId: string }> = {
  name: 'tell-subscribers',
  lane: 'bulk',
  onRestore: 'drop',
  async run({ postId, commentId, senderId }, command) {
    const memberIds = await bystandersOf(command.services.db, commentId, MOST_SUBSCRIBERS_TOLD);
    const context = { postId, commentId, kind: 'subscribedComment' };
    await notifyEach(command, memberIds, { type: 'PostCommented', senderId, context });
  },
};

export const commentNotifications: ReactorHandlers = {
  async CommentAdded(event, command) {
    const { postId, commentId, authorId: senderId } = event.data;
    const [[anyone]] = await Promise.all([
      bystandersOf(command.services.db, commentId, 1),
      announceComment(event, command),
    ]);
    if (anyone) command.enqueue(job(tellSubscribers, { postId, commentId, senderId }));
  },
  CommentEdited: announceComment,
};
