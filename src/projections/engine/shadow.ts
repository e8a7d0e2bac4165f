import type { Position } from '../../eventstore/store.ts';
import { withErasurePaused } from '../../eventstore/vault/erasure.ts';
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
  readonly replay: Replay;
  finish(): Promise<void>;
  /** Puts projections in the place of the live ones, if `settle` succeeds while the track's runner waits. */
  swapIn(projections: readonly Projection[], settle: (tx: Queryable) => Promise<void>): Promise<void>;
}

/** Erasure waits: a key that went halfway through could leave rows that its item's deletion no longer finds. */
function withShadow(
  { db, store, settings }: ReplayParts,
  track: Track,
  oversight: Oversight,
  work: (shadow: Shadow) => Promise<void>,
): Promise<void> {
  const draft = new Draft(SHADOW_SCHEMA);

  const swapIn: Shadow['swapIn'] = (projections, settle) => {
    const tables = tablesOf(projections).map(({ name }) => name);
    return betweenReaders(db, { tables, successorsIn: draft.schema, ...oversight }, async (tx, dropLive) => {
      await holdCheckpoint(tx, track.name);
      await settle(tx);
      await dropLive();
      await draft.handOver(tx, projections, READ_SCHEMA);
    });
  };

  return withErasurePaused(db, async () => {
    const replay = new Replay({
      ...oversight,
      track: track.name,
      store,
      keys: await freshKeys(db, settings),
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
    try {
      await draft.drop(db);
      await db.transaction((tx) => draft.create(tx, [track]));
      await work({ replay, swapIn, finish: () => db.transaction((tx) => draft.finish(tx)) });
    } finally {
      await draft.drop(db);
    }
  });
}

/**
 * Replaces some projections of a track with ones replayed to its checkpoint, while its runner goes on.
 * Old and new stand at the same event, so they can be swapped one at a time, which needs fewer locks.
 */
export function replaceProjections(
  parts: ReplayParts,
  track: Track,
  projections: readonly Projection[],
  oversight: Oversight,
): Promise<void> {
  return withShadow(parts, { ...track, projections }, oversight, async ({ replay, finish, swapIn }) => {
    async function closeIn(): Promise<void> {
      for (;;) {
        const live = await readCheckpoint(parts.db, track.name);
        const gap = live.eventCount - replay.reached.eventCount;
        await reach(replay, live.position);
        if (gap <= CLOSE_ENOUGH_EVENTS) return;
      }
    }

    await closeIn();
    await finish();
    for (const projection of projections) {
      await closeIn();
      await swapIn([projection], async (tx) => {
        await reach(replay, (await readCheckpoint(tx, track.name)).position);
        await claimCheckpoint(tx, track);
      });
    }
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

  return withShadow(parts, track, oversight, async ({ replay, finish, swapIn }) => {
    const target = isCore ? await store.head() : (await readCheckpoint(db, CORE)).position;
    const halt = await replay.advanceTo(target).then(() => null, haltAt);
    await finish();
    await swapIn(track.projections, (tx) => setCheckpoint(tx, track, replay.reached, halt));
  });
}
