import { NIL } from 'uuid';
import type { AnyCommand } from '../../commands/engine/command.ts';
import type { Recorded } from '../../domain/events.ts';
import { enqueue, job } from '../../platform/queue/queue.ts';
import {
  findLaterComment,
  otherSubscribersAfter,
  otherSubscribersOf,
  unsubscribedAmong,
} from '../../projections/posts/control-queries.ts';
import type { ReactorHandlers } from '../engine/reactor.ts';
import type { Job } from '../engine/worker.ts';
import { notifyEach } from './posts.ts';

const BATCH = 200;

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

interface News {
  readonly postId: string;
  readonly commentId: string;
  readonly senderId: string;
}

function tell(
  command: AnyCommand,
  memberIds: string[],
  { postId, commentId, senderId }: News,
): Promise<unknown> {
  const context = { postId, commentId, kind: 'subscribedComment' };
  return notifyEach(command, memberIds, { type: 'PostCommented', senderId, context });
}

/** The latest subscribers are told of every comment. */
export const tellSubscribers: Job<News> = {
  name: 'tell-subscribers',
  lane: 'bulk',
  onRestore: 'drop',
  async run(news, command) {
    const { db } = command.services;
    const memberIds = await otherSubscribersOf(db, news.commentId, BATCH);
    await tell(command, memberIds, news);
    if (memberIds.length === BATCH && !(await findLaterComment(db, { commentId: news.commentId })))
      await enqueue(db, [job(tellEarlierSubscribers, news)]);
  },
};

/**
 * The rest are told of the newest comment, unless they have yet to read of an earlier one. Or the notifications
 * of a long thread would grow with the square of its length.
 */
export const tellEarlierSubscribers: Job<News & { afterId?: string }> = {
  name: 'tell-earlier-subscribers',
  lane: 'bulk',
  onRestore: 'drop',
  whose: ({ postId }) => postId,
  async run(news, command) {
    const { db } = command.services;
    const batch = await otherSubscribersAfter(db, news.commentId, news.afterId ?? NIL, BATCH);
    await tell(
      command,
      batch.flatMap(({ id, hasUnread }) => (hasUnread ? [] : id)),
      news,
    );
    if (batch.length === BATCH)
      await enqueue(db, [job(tellEarlierSubscribers, { ...news, afterId: batch.at(-1)?.id })]);
  },
};

export const commentNotifications: ReactorHandlers = {
  async CommentAdded(event, command) {
    const { postId, commentId, authorId: senderId } = event.data;
    const [[anyone]] = await Promise.all([
      otherSubscribersOf(command.services.db, commentId, 1),
      announceComment(event, command),
    ]);
    if (anyone) command.enqueue(job(tellSubscribers, { postId, commentId, senderId }));
  },
  CommentEdited: announceComment,
};
