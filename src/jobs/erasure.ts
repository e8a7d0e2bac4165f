import type { Services } from '../commands/command.ts';
import { discardComment } from '../commands/comments.ts';
import { forgetOldAnswers } from '../eventstore/vault/answers.ts';
import { erase } from '../eventstore/vault/erasure.ts';
import { forgetSessionsExpiredBefore } from '../eventstore/vault/sessions.ts';
import { pause } from '../platform/background.ts';
import { earlier, HOUR, SECOND } from '../platform/clock.ts';
import { Unavailable } from '../platform/errors.ts';
import { job } from '../platform/job-queue.ts';
import { deletedCommentIds, findStrayComment } from '../projections/content/comment-queries.ts';
import { dropAbandonedShadow } from '../projections/engine/rebuild.ts';
import type { Reactor } from './engine/reactor.ts';
import type { Schedule } from './engine/schedule.ts';
import type { Job } from './engine/worker.ts';

const TRAILING_CHECKS = 20;

/** A projection may need an item's text to find what it made from it, so the key must outlast that. */
async function untilAllProjectionsCatchUp({ core }: Services, signal: AbortSignal): Promise<void> {
  const target = core.position;
  for (let check = 0; check < TRAILING_CHECKS; check++) {
    if ((await core.refresh()).every(({ position }) => position >= target)) return;
    await pause(100, signal);
  }
  throw new Unavailable('A projection is behind, so erasure must wait.');
}

/** Destroys the keys of members or items whose deletion is in the log. */
export const eraseKeys: Job<{ ids: string[] }> = {
  name: 'erase-keys',
  maxAttempts: 1000,
  async run({ ids }, { services }, { signal }) {
    await untilAllProjectionsCatchUp(services, signal);
    await erase(services.vault, ids);
  },
};

export const deletionReactions: Reactor['on'] = {
  async PostDeleted({ data: { postId } }, { services, enqueue }) {
    enqueue(job(eraseKeys, { ids: [postId, ...(await deletedCommentIds(services.db, postId))] }));
  },
  async CommentDeleted({ data: { postId, commentId } }, { services, enqueue }) {
    enqueue(job(eraseKeys, { ids: await deletedCommentIds(services.db, postId, commentId) }));
  },
  async CommentAdded({ data: { commentId } }, reaction) {
    if (await findStrayComment(reaction.services.db, { id: commentId }))
      await discardComment(reaction, commentId);
  },
  StoryDeleted: ({ data }, { enqueue }) => enqueue(job(eraseKeys, { ids: [data.storyId] })),
  // Those that Kith itself takes back have no text and so no key, and can come by the thousand.
  NotificationDeleted: ({ data, metadata }, { enqueue }) =>
    metadata.actorId && enqueue(job(eraseKeys, { ids: [data.notificationId] })),
};

export const sweepVault: Schedule = {
  name: 'sweep-vault',
  everyMs: HOUR,
  async run(_period, { services: { db, settings }, now }) {
    await forgetSessionsExpiredBefore(db, earlier(now, settings.ACCESS_TOKEN_TTL_SECONDS * SECOND));
    await forgetOldAnswers(db, now);
    await dropAbandonedShadow(db);
  },
};
