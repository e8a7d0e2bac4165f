import { type AnyCommand, viewAs } from '../commands/engine/command.ts';
import { execute } from '../commands/engine/execute.ts';
import { endPair } from '../commands/strangers/pairs.ts';
import * as Pair from '../domain/strangers/pair.ts';
import { MINUTE } from '../platform/clock.ts';
import { enqueue, job } from '../platform/queue/queue.ts';
import { findSide } from '../projections/strangers/queries.ts';
import type { Reactor, ReactorHandlers } from './engine/reactor.ts';
import type { Work } from './engine/work.ts';
import type { Job } from './engine/worker.ts';

/** Leaving must not be a way to escape a report. */
const REPORTABLE_FOR_MS = 10 * MINUTE;

/** Records the end of a pair that has fallen silent, or looks again when it next could have. */
const timePair: Job<{ pairId: string; memberId: string }> = {
  name: 'time-stranger-pair',
  lane: 'quick',
  onRestore: 'keep',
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
  lane: 'quick',
  onRestore: 'keep',
  maxAttempts: 1000,
  async run(pair, command) {
    await execute(command, Pair.stream(pair.pairId), (state) => Pair.forget(state, pair));
  },
};

async function endPairOf(command: AnyCommand, memberId: string): Promise<void> {
  const side = await findSide(viewAs(command, memberId));
  if (side) await endPair(command, side);
}

const handlers: ReactorHandlers = {
  StrangersMatched({ data: { pairId, memberIds } }, { enqueue }) {
    const [memberId] = memberIds;
    if (memberId) enqueue(job(timePair, { pairId, memberId }, Pair.SILENT_MINUTES * MINUTE));
  },
  StrangersParted: ({ data: { pairId, memberIds } }, { enqueue }) =>
    enqueue(job(forgetPair, { pairId, memberIds }, REPORTABLE_FOR_MS)),
  async MemberBlocked({ data, time }, command) {
    const side = await findSide(viewAs(command, data.memberId));
    if (side && side.matchedAt <= time) await endPair(command, side);
  },
  ModeratorActed: ({ data }, command) => data.action === 'suspend' && endPairOf(command, data.targetId),
  AccountClosed: ({ data }, command) => endPairOf(command, data.memberId),
  MemberDataPurged: ({ data }, command) => endPairOf(command, data.memberId),
};

const strangerReactor: Reactor = {
  name: 'strangers',
  on: [handlers],
};

export const strangerWork: Work = { reactors: [strangerReactor], jobs: [timePair, forgetPair] };
