import { forgetSecrets, undoAllBy } from '../commands/closure.ts';
import { execute } from '../commands/execute.ts';
import * as Member from '../domain/members.ts';
import { HOUR, SECOND } from '../platform/clock.ts';
import { job } from '../platform/job-queue.ts';
import { cancelSendingAbout } from '../platform/job-records.ts';
import type { Reactor } from './engine/reactor.ts';
import type { Job } from './engine/worker.ts';
import { eraseKeys } from './erasure.ts';
import { forgetMailTo } from './mail.ts';

/** A request that began before the closing can finish after it, an upload long after. Later passes catch what it wrote. */
const PASSES_AFTER_MS = [0, 3 * SECOND, HOUR];

export const eraseMember: Job<{ memberId: string; isLaterPass: boolean }> = {
  name: 'erase-member',
  maxAttempts: 1000,
  async run({ memberId, isLaterPass }, command, attempt) {
    const { services } = command;
    if (isLaterPass)
      await execute(command, Member.stream(memberId), (member) => Member.purgeAgain(member, memberId));
    await cancelSendingAbout(services.db, memberId);
    await undoAllBy(services, memberId);
    await forgetMailTo(services, memberId);
    await forgetSecrets(services, memberId);
    await eraseKeys.run({ ids: [memberId] }, command, attempt);
  },
};

export const closureReactions: Reactor['on'] = {
  AccountClosed({ data: { memberId } }, { enqueue }) {
    for (const delayMs of PASSES_AFTER_MS)
      enqueue(job(eraseMember, { memberId, isLaterPass: delayMs > 0 }, delayMs));
  },
};
