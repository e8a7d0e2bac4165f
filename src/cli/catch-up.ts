import { type Options, startKith } from '../app.ts';
import { dropSendingJobs } from '../backup/jobs.ts';
import type { Services } from '../commands/command.ts';
import { percentScanned } from '../eventstore/scan.ts';
import { START } from '../eventstore/store.ts';
import { reactedUpTo, runReactor } from '../jobs/engine/reactor.ts';
import { runJobs } from '../jobs/engine/worker.ts';
import { jobs, reactors } from '../jobs/index.ts';
import { pause, Shutdown } from '../platform/background.ts';
import { onlyRow, sql } from '../platform/database.ts';
import { OperatorError } from '../platform/errors.ts';
import { runTrack } from '../projections/engine/runner.ts';
import { tracks } from '../projections/tracks.ts';
import type { ShowStage } from './stages.ts';

const LOOK_EVERY_MS = 100;
const erasures = jobs.filter(({ name }) => name.startsWith('erase-'));

async function until(signal: AbortSignal, isDone: () => Promise<boolean>): Promise<void> {
  while (!(await isDone())) {
    await pause(LOOK_EVERY_MS, signal);
    signal.throwIfAborted();
  }
}

/** How far the slowest read model has got, in percent. */
async function projected({ store, core }: Services): Promise<number> {
  const head = await store.head();
  const states = await core.refresh();
  const halted = states.find(({ halt }) => halt);
  if (halted) throw new OperatorError(`${halted.name} is halted: ${halted.halt?.reason}`);
  return Math.min(...states.map(({ position }) => percentScanned(position, START, head)));
}

/** A job that has failed once is left to the service. */
async function isSettled(services: Services): Promise<boolean> {
  const { db, store } = services;
  const head = await store.head();
  const reacted = await reactedUpTo(db);
  const { halted, erasing } = await onlyRow<{ halted: string | null; erasing: boolean }>(
    db.adHoc,
    sql`select (select min(name) from reactor_checkpoints where halt is not null) as halted,
      exists(select from graphile_worker.jobs where task_identifier = any(${erasures.map(({ name }) => name)})
        and (locked_at is not null or attempts = 0 and run_at <= now())) as erasing`,
  );
  if (halted) throw new OperatorError(`The reactor ${halted} is halted.`);
  return reacted >= head && !erasing && (await projected(services)) === 100 && (await store.head()) === head;
}

/**
 * After a restore: builds the read models, and lets the reactors deal with the events that they had not
 * reached. What those would send is dropped, since the service that was backed up has gone on to send it.
 */
export async function catchUp(
  options: Omit<Options, 'roles'>,
  show: ShowStage,
  signal: AbortSignal,
): Promise<void> {
  const kith = await startKith({ ...options, roles: [] });
  const { services } = kith;
  const running = new Shutdown();
  try {
    // A reactor that this release no longer has would never move.
    await services.db.adHoc.query(
      sql`delete from reactor_checkpoints where name <> all(${reactors.map(({ name }) => name)})`,
    );
    for (const track of tracks) running.add(runTrack(services, track));
    await until(signal, async () => {
      const percent = await projected(services);
      show({ stage: 'read models', percent });
      return percent === 100;
    });
    for (const reactor of reactors) running.add(runReactor(services, reactor));
    running.add(await runJobs(services, erasures));
    await until(signal, () => isSettled(services));
  } finally {
    await running.stop();
    await dropSendingJobs(services.db.adHoc).finally(kith.stop);
  }
}
