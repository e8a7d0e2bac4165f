import { forgetSecrets, undoAllBy } from '../../commands/accounts/closure.ts';
import { execute } from '../../commands/engine/execute.ts';
import * as Member from '../../domain/accounts/member.ts';
import { HOUR, SECOND } from '../../platform/clock.ts';
import { job } from '../../platform/queue/queue.ts';
import { cancelJobsAbout } from '../../platform/queue/records.ts';
import type { ReactorHandlers } from '../engine/reactor.ts';
import type { Work } from '../engine/work.ts';
import type { Job } from '../engine/worker.ts';
import { eraseKeys } from '../erasure.ts';
import { forgetMailTo } from '../mail.ts';

/** A request that began before the closing can finish after it, an upload long after. Later passes catch what it wrote. */
const PASSES_AFTER_MS = [0, 3 * SECOND, HOUR];

/** `sendingJobs` names those that must not go out for someone who has left. */
export function closureWork(sendingJobs: readonly string[]): Work {
  const eraseMember: Job<{ memberId: string; isLaterPass: boolean }> = {
    name: 'erase-member',
    lane: 'erasure',
    whose: ({ memberId }) => memberId,
    onRestore: 'finish',
    maxAttempts: 1000,
    async run({ memberId, isLaterPass }, command, attempt) {
      const { services } = command;
      if (isLaterPass)
        await execute(command, Member.stream(memberId), (member) => Member.purgeAgain(member, memberId));
      await cancelJobsAbout(services.db, sendingJobs, memberId);
      await undoAllBy(services, memberId);
      await forgetMailTo(services, memberId);
      await forgetSecrets(services, memberId);
      await eraseKeys.run({ ids: [memberId] }, command, attempt);
    },
  };
  const handlers: ReactorHandlers = {
    AccountClosed({ data: { memberId } }, { enqueue }) {
      for (const delayMs of PASSES_AFTER_MS)
        enqueue(job(eraseMember, { memberId, isLaterPass: delayMs > 0 }, delayMs));
    },
  };
  return { reactors: [{ name: 'erasure', on: [handlers] }], jobs: [eraseMember] };
}
