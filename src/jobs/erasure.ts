import { discardMediaOf } from '../commands/media.ts';
import { discardComment } from '../commands/posts/comments.ts';
import { erasedBy, onEach, type Recorded } from '../domain/events.ts';
import { earlier, HOUR, SECOND } from '../platform/clock.ts';
import { pause } from '../platform/concurrency/background.ts';
import { Unavailable } from '../platform/errors.ts';
import { job } from '../platform/queue/queue.ts';
import { withDependents } from '../projections/accounts/closure-queries.ts';
import { dropAbandonedShadow } from '../projections/engine/rebuild.ts';
import { findStrayComment } from '../projections/posts/comment-queries.ts';
import type { Services } from '../services.ts';
import { forgetOldAnswers } from '../vault/answers.ts';
import { erase } from '../vault/erasure.ts';
import { forgetSessionsExpiredBefore } from '../vault/sessions.ts';
import type { Reactor, ReactorCommand, ReactorHandlers } from './engine/reactor.ts';
import type { Schedule } from './engine/schedule.ts';
import type { Work } from './engine/work.ts';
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
  lane: 'erasure',
  onRestore: 'finish',
  maxAttempts: 1000,
  async run({ ids }, command, { signal }) {
    const { services } = command;
    await untilAllProjectionsCatchUp(services, signal);
    const all = await withDependents(services.db, ids);
    await Promise.all(all.filter((id) => !ids.includes(id)).map((id) => discardMediaOf(command, id)));
    await erase(services.vault, all);
  },
};

async function eraseItems(event: Recorded, command: ReactorCommand): Promise<void> {
  const ids = erasedBy(event);
  if (ids.length > 0) command.enqueue(job(eraseKeys, { ids }));
  await Promise.all(ids.map((id) => discardMediaOf(command, id)));
}

const strayComments: ReactorHandlers = {
  async CommentAdded({ data: { commentId } }, command) {
    if (await findStrayComment(command.services.db, { id: commentId }))
      await discardComment(command, commentId);
  },
};

const deletionReactor: Reactor = {
  name: 'deletions',
  isRepeatable: true,
  on: [onEach('erases', eraseItems), strayComments],
};

const sweepVault: Schedule = {
  name: 'sweep-vault',
  lane: 'bulk',
  onRestore: 'keep',
  everyMs: HOUR,
  async run(_period, { services: { db, settings }, now }) {
    await forgetSessionsExpiredBefore(db, earlier(now, settings.ACCESS_TOKEN_TTL_SECONDS * SECOND));
    await forgetOldAnswers(db, now);
    await dropAbandonedShadow(db);
  },
};

export const erasureWork: Work = { reactors: [deletionReactor], jobs: [eraseKeys], schedules: [sweepVault] };
