import { type Options, startKith } from '../app.ts';
import type { Position } from '../eventstore/store.ts';
import { runReactors } from '../jobs/engine/reactor.ts';
import { runJobs } from '../jobs/engine/worker.ts';
import { droppedOnRestore, jobs, reactors } from '../jobs/index.ts';
import { isRestoreUnsettled, markRestoreSettled } from '../operations/backups/lineage.ts';
import { pause, Shutdown } from '../platform/concurrency/background.ts';
import { OperatorError } from '../platform/errors.ts';
import { withLock } from '../platform/postgres/connection.ts';
import type { Database } from '../platform/postgres/database.ts';
import { dropJobs, isAnyJobActive } from '../platform/queue/records.ts';
import type { Services } from '../services.ts';

const LOOK_EVERY_MS = 100;
const finishedNow = jobs.filter(({ onRestore }) => onRestore === 'finish');

/** Whether all that follows the log has passed `head`. */
export async function haveAllPassed({ core }: Services, head: Position): Promise<boolean> {
  const followers = [...(await core.refresh()), ...(await core.reactors())];
  const halted = followers.find(({ halt }) => halt);
  if (halted) throw new OperatorError(`"${halted.name}" is halted at an event that it cannot handle.`);
  return followers.every(({ position }) => position >= head);
}

/** An erasure that has failed once is left to the service. */
async function hasDealtWith(services: Services, head: Position): Promise<boolean> {
  if (!(await haveAllPassed(services, head))) return false;
  return !(await isAnyJobActive(
    services.db,
    finishedNow.map(({ name }) => name),
  ));
}

/** Runs the reactors and the erasures, for the log as it is and then for what that adds, up to `rounds` times. */
async function runErasures(services: Services, signal: AbortSignal, rounds: number): Promise<void> {
  const running = new Shutdown();
  try {
    running.add(runReactors(services, reactors));
    running.add(await runJobs(services, finishedNow));
    for (let round = 0; round < rounds; round++) {
      const head = await services.store.head();
      while (!(await hasDealtWith(services, head))) {
        await pause(LOOK_EVERY_MS, signal);
        signal.throwIfAborted();
      }
      if ((await services.store.head()) === head) return;
    }
  } finally {
    await running.stop();
  }
}

/** Beside a running service the log never rests. A closing leads to deletions, and those to the removal of files. */
export function finishErasures(services: Services, signal: AbortSignal): Promise<void> {
  return runErasures(services, signal, 3);
}

/**
 * After a restore: builds the read models, and lets the reactors deal with the events that they had not
 * reached. What those would send is dropped, since the service that was backed up has gone on to send it.
 */
export async function catchUp(options: Omit<Options, 'roles'>, signal: AbortSignal): Promise<void> {
  const kith = await startKith({ ...options, roles: ['projector'] });
  const { services } = kith;
  try {
    await runErasures(services, signal, Number.POSITIVE_INFINITY);
  } finally {
    await dropJobs(services.db.adHoc, droppedOnRestore).finally(kith.stop);
  }
}

/** Does nothing unless a restore has loaded its data and got no further. No worker may start before it ends. */
export function settleRestore(
  db: Database,
  options: Omit<Options, 'roles'>,
  signal: AbortSignal,
): Promise<void> {
  return withLock(db.url, 'settle a restore', async () => {
    if (!(await isRestoreUnsettled(db))) return;
    await catchUp(options, signal);
    await markRestoreSettled(db);
  });
}
