import * as Upkeep from '../../domain/admin/upkeep.ts';
import { conflict } from '../../domain/refusal.ts';
import { encode } from '../../eventstore/codec.ts';
import { NO_STREAM } from '../../eventstore/store.ts';
import { isOutage, OperatorError } from '../../platform/errors.ts';
import { sql } from '../../platform/postgres/database.ts';
import { type Attempt, enqueue, type JobKind, job } from '../../platform/queue/queue.ts';
import { annotateJob, findLiveJob } from '../../platform/queue/records.ts';
import type { Services } from '../../services.ts';
import { type AnyCommand, idFor } from '../engine/command.ts';
import { append, stateOf } from '../engine/execute.ts';

// A run is a job while it lasts, and an event once it is over. Any node can read both.

export interface Progress {
  readonly stage: string;
  /** Of this stage, from 0 to 100. */
  readonly percent: number;
  readonly secondsLeft?: number;
}

export type Order = Upkeep.Request & { readonly progress?: Progress };

export const RUN_STATES = ['Queued', 'Running', 'Succeeded', 'Failed'] as const;
export type Run = Order & Partial<Upkeep.Finished> & { readonly state: (typeof RUN_STATES)[number] };

export type Task = (
  command: AnyCommand,
  request: Upkeep.Request,
  progressOptions: { readonly signal: AbortSignal; report(progress: Progress): void },
) => Promise<Upkeep.Findings>;

/** It is tried again only when it was cut short, by a restart or an outage. */
export const upkeepJob = (kind: Upkeep.Kind): JobKind<Order> => ({
  name: `upkeep-${kind}`,
  lane: 'bulk',
  onRestore: 'drop',
  maxAttempts: 5,
});

/** Refuses while a run of one of the `rivals` is queued or running. */
export async function requestRun(
  command: AnyCommand,
  kind: Upkeep.Kind,
  rivals: readonly Upkeep.Kind[],
  projections?: string[],
): Promise<Run> {
  const { services, actorId: adminId, now } = command;
  const request = { runId: idFor(command, 'run'), adminId, requestedAt: now.toISOString(), projections };
  await services.db.transaction(async (tx) => {
    await tx.query(sql`select pg_advisory_xact_lock(hashtext('requesting upkeep'))`);
    for (const rival of rivals) {
      if (await findLiveJob(tx, upkeepJob(rival).name))
        throw conflict(`A ${rival} run is under way. Try again when it is over.`);
    }
    await enqueue(tx, [job(upkeepJob(kind), request)]);
  });
  return { ...request, state: 'Queued' };
}

/** The run under way, or else the last one. */
export async function latestRun(services: Services, kind: Upkeep.Kind): Promise<Run | undefined> {
  const live = await findLiveJob<Order>(services.db.adHoc, upkeepJob(kind).name);
  if (live) return { ...live.payload, state: live.state === 'Running' ? 'Running' : 'Queued' };
  const last = await stateOf(services, Upkeep.stream(kind));
  return last ? { ...last, state: last.failure ? 'Failed' : 'Succeeded' } : undefined;
}

/** An error with a cause may quote a member's text, which must not reach the log of events. */
function describeFailure(error: unknown): string {
  return error instanceof OperatorError && !error.cause
    ? error.message
    : "The service's own log has the cause.";
}

/** Not through `execute`, which refuses while the read models are halted: the very time for upkeep. */
async function record({ services, origin }: AnyCommand, data: Upkeep.Finished): Promise<void> {
  const { store, vault } = services;
  const { name } = Upkeep.stream(data.kind);
  const last = await store.lastOfStream(name);
  if (last?.id === data.runId) return;
  const stamp = { id: data.runId, time: new Date(data.finishedAt), origin };
  const finished = await encode({ type: 'UpkeepFinished', data }, stamp, vault.keys);
  await append(services, name, last?.revision ?? NO_STREAM, [finished]);
}

export async function carryOut(
  command: AnyCommand,
  kind: Upkeep.Kind,
  task: Task,
  request: Order,
  { jobId, isLast, signal }: Attempt,
): Promise<void> {
  const { db, clock, logger } = command.services;
  let saving: Promise<void> | undefined;
  function report(progress: Progress): void {
    saving ??= annotateJob(db, jobId, { progress })
      .catch((error: unknown) => logger.warn({ err: error }, 'could not report progress'))
      .finally(() => {
        saving = undefined;
      });
  }

  const findings = await task(command, request, { signal, report }).catch((error: unknown) => {
    if (!isLast && (signal.aborted || isOutage(error))) throw error;
    logger.error({ err: error, runId: request.runId }, `a ${kind} run failed`);
    return { failure: describeFailure(error) };
  });
  await saving;
  await record(command, { kind, ...request, ...findings, finishedAt: clock.now().toISOString() });
}
