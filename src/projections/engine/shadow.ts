import { type Position, START } from '../../eventstore/store.ts';
import { withErasurePaused } from '../../eventstore/vault/erasure.ts';
import type { Keys } from '../../eventstore/vault/keys.ts';
import { allEnded } from '../../platform/background.ts';
import { type Queryable, READ_SCHEMA, sql } from '../../platform/database.ts';
import {
  claimCheckpoint,
  holdCheckpoint,
  readCheckpoint,
  readReactorCheckpoints,
  setCheckpoint,
} from './checkpoints.ts';
import { Draft, SHADOW_SCHEMA } from './draft.ts';
import { type Halt, Unappliable } from './faults.ts';
import { tablesOf } from './layout.ts';
import { CORE, type Projection, type Track } from './projection.ts';
import { freshKeys, type Oversight, Replay, type ReplayParts } from './replay.ts';
import { betweenReaders } from './swap.ts';

/** Writes wait while the last events are replayed, so there must be few of them. */
const CLOSE_ENOUGH_EVENTS = 500;

interface Shadow {
  /** With only the projections that are being replaced. */
  readonly track: Track;
  readonly replay: Replay;
  finish(): Promise<void>;
  /** Puts projections in the place of the live ones, if `settle` succeeds while the track's runner waits. */
  swapIn(projections: readonly Projection[], settle: (tx: Queryable) => Promise<void>): Promise<void>;
}

async function createShadow(
  { db, store }: ReplayParts,
  track: Track,
  keys: Keys,
  oversight: Oversight,
): Promise<Shadow> {
  const draft = new Draft(SHADOW_SCHEMA);
  await db.transaction((tx) => draft.create(tx, [track]));
  const replay = new Replay({
    ...oversight,
    track: track.name,
    store,
    keys,
    isAtomic: true,
    apply: async (events, eventsBefore) => {
      // The swap's own commit makes all of these durable.
      await db.transaction((tx) =>
        Promise.all([
          tx.query(sql`set local synchronous_commit = off`),
          draft.apply(tx, events, eventsBefore),
        ]),
      );
    },
  });
  const swapIn: Shadow['swapIn'] = (projections, settle) => {
    const tables = tablesOf(projections).map(({ name }) => name);
    return betweenReaders(db, { tables, successorsIn: draft.schema, ...oversight }, async (tx, dropLive) => {
      await holdCheckpoint(tx, track.name);
      await settle(tx);
      await dropLive();
      await draft.handOver(tx, projections, READ_SCHEMA);
    });
  };
  return { track, replay, swapIn, finish: () => db.transaction((tx) => draft.finish(tx)) };
}

/** Erasure waits: a key that went halfway through could leave rows that its item's deletion no longer finds. */
function withShadows<Result>(
  parts: ReplayParts,
  oversight: Oversight,
  work: (shadowOf: (track: Track) => Promise<Shadow>) => Promise<Result>,
): Promise<Result> {
  const { db, vault } = parts;
  const clear = (): Promise<void> => new Draft(SHADOW_SCHEMA).drop(db);
  return withErasurePaused(db, async () => {
    const keys = freshKeys(db, vault);
    await clear();
    return work((track) => createShadow(parts, track, keys, oversight)).finally(clear);
  });
}

/** Old and new stand at the same event, so they can be swapped one at a time, which needs fewer locks. */
async function swapEach(db: Queryable, { track, replay, swapIn }: Shadow, whole: Track): Promise<void> {
  for (const projection of track.projections) {
    for (let gap = Number.POSITIVE_INFINITY; gap > CLOSE_ENOUGH_EVENTS; ) {
      const live = await readCheckpoint(db, track.name);
      gap = live.eventCount - replay.reached.eventCount;
      await reach(replay, live.position);
    }
    await swapIn([projection], async (tx) => {
      await reach(replay, (await readCheckpoint(tx, track.name)).position);
      await claimCheckpoint(tx, whole);
    });
  }
}

/** Some projections of a track. */
export interface Replacement {
  readonly track: Track;
  readonly projections: readonly Projection[];
}

/**
 * Replaces projections with ones replayed to their track's checkpoint, while its runner goes on.
 * Gives the number of events replayed for each track.
 */
export function replaceProjections(
  parts: ReplayParts,
  replacements: readonly Replacement[],
  oversight: Oversight,
): Promise<number[]> {
  const { db } = parts;
  return withShadows(parts, oversight, async (shadowOf) => {
    const shadows = new Map<Track, Shadow>();
    const positions: Position[] = [];
    for (const { track, projections } of replacements) {
      shadows.set(track, await shadowOf({ ...track, projections }));
      positions.push((await readCheckpoint(db, track.name)).position);
    }
    const replays = [...shadows.values()].map(({ replay }) => replay);
    const [passedByAll = START] = positions.sort((a, b) => Number(a - b));
    await replays[0]?.advanceTo(passedByAll, replays.slice(1));
    await allEnded([...shadows.values()].map(({ finish }) => finish()));
    for (const [track, shadow] of shadows) await swapEach(db, shadow, track);
    return replays.map(({ reached }) => reached.eventCount);
  });
}

async function reach(replay: Replay, position: Position): Promise<void> {
  await replay.advanceTo(position);
  if (replay.reached.position !== position) {
    throw new Error(`The checkpoint is at position ${position}, where the log has no event.`);
  }
}

/**
 * Replays a whole track as far as it may go, and gives it a new checkpoint. An event that cannot be applied
 * halts it there; but the core must never show less than it once did, since that would undo blocks and deletions.
 */
export function replaceTrack(parts: ReplayParts, track: Track, oversight: Oversight): Promise<void> {
  const { db, store } = parts;
  const isCore = track.name === CORE;

  async function haltAt(error: unknown): Promise<Halt> {
    if (!(error instanceof Unappliable)) throw error;
    const reactors = await readReactorCheckpoints(db);
    if (isCore && reactors.some(({ position }) => position >= BigInt(error.halt.position))) throw error;
    return error.halt;
  }

  return withShadows(parts, oversight, async (shadowOf) => {
    const { replay, finish, swapIn } = await shadowOf(track);
    const target = isCore ? await store.head() : (await readCheckpoint(db, CORE)).position;
    const halt = await replay.advanceTo(target).then(() => null, haltAt);
    await finish();
    await swapIn(track.projections, (tx) => setCheckpoint(tx, track, replay.reached, halt));
  });
}
