import type { Recorded } from '../../domain/events.ts';
import { decode } from '../../eventstore/codec.ts';
import type { StoredRecord } from '../../eventstore/store.ts';
import { SECOND } from '../../platform/clock.ts';
import { allEnded, keepRunning, pause, type Stoppable } from '../../platform/concurrency/background.ts';
import { Unavailable } from '../../platform/errors.ts';
import { whileLeading } from '../../platform/postgres/connection.ts';
import type { Vault } from '../../vault/vault.ts';
import {
  findCheckpoint,
  type GroupState,
  moveCheckpoint,
  Overtaken,
  readCheckpoint,
  recordHalt,
} from './checkpoints.ts';
import type { CoreProgress } from './core-progress.ts';
import { commitUpToFault, describeHalt, type Entry, Unappliable } from './faults.ts';
import { type InstallParts, installGroup } from './install.ts';
import { versionOfGroup } from './layout.ts';
import { CORE, changesFor, numbered, type ProjectionGroup } from './projection.ts';

/** Nobody waits for a trailing group, so it need not commit, and compete with the core, at every write. */
const TRAILING_MS = 100;

export interface RunnerParts extends InstallParts {
  readonly vault: Vault;
  readonly core: CoreProgress;
}

interface Source<Item extends Entry> {
  batchesAfter(position: bigint, signal: AbortSignal): AsyncIterable<Item[]>;
  toEvents(batch: Item[]): Promise<Recorded[]>;
}

async function follow<Item extends Entry>(
  { db, core }: RunnerParts,
  group: ProjectionGroup,
  source: Source<Item>,
  signal: AbortSignal,
): Promise<void> {
  let state: GroupState = { ...(await readCheckpoint(db, group.name)), version: versionOfGroup(group) };

  async function commit(batch: Item[]): Promise<void> {
    const from = state;
    const to = {
      position: batch.at(-1)?.position ?? from.position,
      eventCount: from.eventCount + batch.length,
    };
    const events = await source.toEvents(batch);
    if (group.name === CORE) core.applying(from.position, events);
    await moveCheckpoint(
      db,
      from,
      to,
      await changesFor(db, group.projections, numbered(events, from.eventCount)),
    );
    state = { ...from, ...to };
    if (group.name === CORE) core.advancedTo(to.position);
  }

  try {
    for await (const batch of source.batchesAfter(state.position, signal))
      await commitUpToFault(batch, commit);
  } catch (error) {
    if (!(error instanceof Unappliable)) throw error;
    if (!(await findCheckpoint(db, group.name))?.isWhole) {
      throw new Unavailable(`Tables of ${group.name} have been dropped.`);
    }
    await recordHalt(db, state, error.halt);
    await core.refresh();
    throw new Error(`${group.name} is halted at ${describeHalt(error.halt)}`, { cause: error.cause });
  }
}

/** Rebuilds tables that have been dropped. Those of another release are left to that release's runner. */
async function prepare(parts: RunnerParts, group: ProjectionGroup, signal: AbortSignal): Promise<void> {
  const state = await findCheckpoint(parts.db, group.name);
  if (state && state.version !== versionOfGroup(group)) {
    throw new Overtaken(`Another release of Kith has taken over ${group.name}.`);
  }
  if (state?.isWhole) return;
  await installGroup(parts, group, signal);
  await parts.core.refresh();
}

/** An idle runner would notice neither a dropped table nor that another release waits for its lock. */
async function whileIntact({ db }: RunnerParts, group: ProjectionGroup, signal: AbortSignal): Promise<void> {
  const version = versionOfGroup(group);
  for (await pause(SECOND, signal); !signal.aborted; await db.activity.pause(SECOND, signal)) {
    const state = await findCheckpoint(db, group.name);
    if (!state?.isWhole || state.version !== version) return;
  }
}

/** Runs tasks side by side until the first one ends, and then ends the others. */
async function untilFirstEnds(
  stopped: AbortSignal,
  tasks: readonly ((signal: AbortSignal) => Promise<void>)[],
): Promise<void> {
  if (stopped.aborted) return;
  const ending = new AbortController();
  const end = (): void => ending.abort();
  stopped.addEventListener('abort', end, { once: true });
  await allEnded(tasks.map((task) => task(ending.signal).finally(end)));
}

/** Keeps a group up to date. The core follows the log; every other group follows the core. */
export function runGroup(parts: RunnerParts, group: ProjectionGroup): Stoppable {
  const { db, store, vault, core, logger } = parts;
  const theLog: Source<StoredRecord> = {
    batchesAfter: (position, signal) => store.follow(position, signal),
    toEvents: (records) => decode(records, vault.keys),
  };
  const theCore: Source<Recorded> = {
    batchesAfter: (position, signal) => core.follow(position, signal, TRAILING_MS),
    toEvents: async (events) => events,
  };
  const keepUp = (signal: AbortSignal): Promise<void> =>
    group.name === CORE ? follow(parts, group, theLog, signal) : follow(parts, group, theCore, signal);

  return keepRunning(`projecting ${group.name}`, logger, (stopped) =>
    whileLeading(db.url, `project ${group.name}`, stopped, async (lockLost) => {
      await prepare(parts, group, lockLost);
      await untilFirstEnds(lockLost, [keepUp, (signal) => whileIntact(parts, group, signal)]);
    }),
  );
}
