import { type AnyCommand, viewAs } from '../../commands/command.ts';
import { execute } from '../../commands/execute.ts';
import { endPair, keyIdOf } from '../../commands/strangers/pairs.ts';
import * as Pair from '../../domain/strangers/pair.ts';
import { MINUTE } from '../../platform/clock.ts';
import { enqueue, job } from '../../platform/job-queue.ts';
import { findSide } from '../../projections/strangers/queries.ts';
import type { Reactor } from '../engine/reactor.ts';
import type { Job } from '../engine/worker.ts';
import { eraseKeys } from '../erasure.ts';
import type { Work } from '../work.ts';

/** Leaving must not be a way to escape a report. */
const REPORTABLE_FOR_MS = 10 * MINUTE;

/** Records the end of a pair that has fallen silent, or looks again when it next could have. */
const timePair: Job<{ pairId: string; memberId: string }> = {
  name: 'time-stranger-pair',
  async run(payload, command) {
    const side = await findSide(viewAs(command, payload.memberId), payload.pairId);
    if (!side) return;
    if (!side.isLive) return endPair(command, side);
    const delayMs = Date.parse(side.silentAt) - command.now.getTime();
    await enqueue(command.services.db, [job(timePair, payload, delayMs)]);
  },
};

const forgetPair: Job<Pair.Pair> = {
  name: 'forget-stranger-pair',
  maxAttempts: 1000,
  async run(pair, command) {
    await execute(command, Pair.stream(pair.pairId), (state) => Pair.forget(state, pair));
  },
};

async function endPairOf(command: AnyCommand, memberId: string): Promise<void> {
  const side = await findSide(viewAs(command, memberId));
  if (side) await endPair(command, side);
}

const strangerReactor: Reactor = {
  name: 'strangers',
  on: {
    StrangersMatched({ data: { pairId, memberIds } }, { enqueue }) {
      const [memberId] = memberIds;
      if (memberId) enqueue(job(timePair, { pairId, memberId }, Pair.SILENT_MINUTES * MINUTE));
    },
    StrangersParted: ({ data: { pairId, memberIds } }, { enqueue }) =>
      enqueue(job(forgetPair, { pairId, memberIds }, REPORTABLE_FOR_MS)),
    // The pair's own id finds the answers that were stored for retries, which hold text too.
    StrangersForgotten: ({ data: { pairId, memberIds } }, { enqueue }) =>
      enqueue(job(eraseKeys, { ids: [pairId, ...memberIds.map((memberId) => keyIdOf(pairId, memberId))] })),
    async MemberBlocked({ data, time }, reaction) {
      const side = await findSide(viewAs(reaction, data.memberId));
      if (side && side.matchedAt <= time) await endPair(reaction, side);
    },
    ModeratorActed: ({ data }, reaction) => data.action === 'suspend' && endPairOf(reaction, data.targetId),
    AccountClosed: ({ data }, reaction) => endPairOf(reaction, data.memberId),
    MemberDataPurged: ({ data }, reaction) => endPairOf(reaction, data.memberId),
  },
};

export const strangerWork: Work = { reactors: [strangerReactor], jobs: [timePair, forgetPair] };
