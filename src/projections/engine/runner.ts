import type { Recorded } from '../../domain/events.ts';
import { decode } from '../../eventstore/codec.ts';
import type { StoredRecord } from '../../eventstore/store.ts';
import type { Vault } from '../../eventstore/vault/vault.ts';
import { allEnded, keepRunning, pause, type Stoppable } from '../../platform/background.ts';
import { SECOND } from '../../platform/clock.ts';
import { whileLeading } from '../../platform/connection.ts';
import { Unavailable } from '../../platform/errors.ts';
import type { CoreProgress } from '../core-progress.ts';
import {
  findCheckpoint,
  moveCheckpoint,
  Overtaken,
  readCheckpoint,
  recordHalt,
  type TrackState,
} from './checkpoints.ts';
import { commitUpToFault, describeHalt, type Entry, Unappliable } from './faults.ts';
import { type InstallParts, installTrack } from './install.ts';
import { versionOfTrack } from './layout.ts';
import { CORE, project, type Track } from './projection.ts';

/** Nobody waits for a trailing track, so it need not commit, and compete with the core, at every write. */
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
  track: Track,
  source: Source<Item>,
  signal: AbortSignal,
): Promise<void> {
  let state: TrackState = { ...(await readCheckpoint(db, track.name)), version: versionOfTrack(track) };

  async function commit(batch: Item[]): Promise<void> {
    const from = state;
    const to = {
      position: batch.at(-1)?.position ?? from.position,
      eventCount: from.eventCount + batch.length,
    };
    const events = await source.toEvents(batch);
    if (track.name === CORE) core.applying(from.position, events);
    // The checkpoint comes first: a runner that waits for a swap must hold no table that the swap needs.
    await db.transaction((tx) =>
      Promise.all([moveCheckpoint(tx, from, to), project(tx, track.projections, events, from.eventCount)]),
    );
    state = { ...from, ...to };
    if (track.name === CORE) core.advancedTo(to.position);
  }

  try {
    for await (const batch of source.batchesAfter(state.position, signal))
      await commitUpToFault(batch, commit);
  } catch (error) {
    if (!(error instanceof Unappliable)) throw error;
    if (!(await findCheckpoint(db, track.name))?.isWhole) {
      throw new Unavailable(`Tables of ${track.name} have been dropped.`);
    }
    await recordHalt(db, state, error.halt);
    await core.refresh();
    throw new Error(`${track.name} is halted at ${describeHalt(error.halt)}`, { cause: error.cause });
  }
}

/** Rebuilds tables that have been dropped. Those of another release are left to that release's runner. */
async function prepare(parts: RunnerParts, track: Track, signal: AbortSignal): Promise<void> {
  const state = await findCheckpoint(parts.db, track.name);
  if (state && state.version !== versionOfTrack(track)) {
    throw new Overtaken(`Another release of Kith has taken over ${track.name}.`);
  }
  if (state?.isWhole) return;
  await installTrack(parts, track, signal);
  await parts.core.refresh();
}

/** An idle runner would notice neither a dropped table nor that another release waits for its post. */
async function whileIntact({ db }: RunnerParts, track: Track, signal: AbortSignal): Promise<void> {
  const version = versionOfTrack(track);
  for (await pause(SECOND, signal); !signal.aborted; await pause(SECOND, signal)) {
    const state = await findCheckpoint(db, track.name);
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

/** Keeps a track up to date. The core follows the log; every other track follows the core. */
export function runTrack(parts: RunnerParts, track: Track): Stoppable {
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
    track.name === CORE ? follow(parts, track, theLog, signal) : follow(parts, track, theCore, signal);

  return keepRunning(`projecting ${track.name}`, logger, (stopped) =>
    whileLeading(db.url, `project ${track.name}`, stopped, async (deposed) => {
      await prepare(parts, track, deposed);
      await untilFirstEnds(deposed, [keepUp, (signal) => whileIntact(parts, track, signal)]);
    }),
  );
}
