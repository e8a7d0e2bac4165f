import { type Position, START } from '../../eventstore/store.ts';
import { allEnded } from '../../platform/concurrency/background.ts';
import { type Queryable, READ_SCHEMA, sql } from '../../platform/postgres/database.ts';
import { withErasurePaused } from '../../vault/erasure.ts';
import type { Keys } from '../../vault/keys.ts';
import {
  claimCheckpoint,
  holdCheckpoint,
  readCheckpoint,
  readReactorCheckpoints,
  setCheckpoint,
} from './checkpoints.ts';
import { type Halt, Unappliable } from './faults.ts';
import { tablesOf } from './layout.ts';
import { CORE, type Projection, type ProjectionGroup } from './projection.ts';
import { freshKeys, type ProgressOptions, Replay, type ReplayParts } from './replay.ts';
import { SHADOW_SCHEMA, ShadowTables } from './shadow-tables.ts';
import { betweenReaders } from './swap.ts';

/** Writes wait while the last events are replayed, so there must be few of them. */
const CLOSE_ENOUGH_EVENTS = 500;

interface Shadow {
  /** With only the projections that are being replaced. */
  readonly group: ProjectionGroup;
  readonly replay: Replay;
  finish(): Promise<void>;
  /** Puts projections in the place of the live ones, if `settle` succeeds while the group's runner waits. */
  swapIn(projections: readonly Projection[], settle: (tx: Queryable) => Promise<void>): Promise<void>;
}

async function createShadow(
  { db, store }: ReplayParts,
  group: ProjectionGroup,
  keys: Keys,
  progressOptions: ProgressOptions,
): Promise<Shadow> {
  const shadowTables = new ShadowTables(SHADOW_SCHEMA);
  await db.transaction((tx) => shadowTables.create(tx, [group]));
  const replay = new Replay({
    ...progressOptions,
    group: group.name,
    store,
    keys,
    isAtomic: true,
    apply: async (events, eventsBefore) => {
      // The swap's own commit makes all of these durable.
      await db.transaction((tx) =>
        Promise.all([
          tx.query(sql`set local synchronous_commit = off`),
          shadowTables.apply(tx, events, eventsBefore),
        ]),
      );
    },
  });
  const swapIn: Shadow['swapIn'] = (projections, settle) => {
    const tables = tablesOf(projections).map(({ name }) => name);
    return betweenReaders(
      db,
      { tables, successorsIn: shadowTables.schema, ...progressOptions },
      async (tx, dropLive) => {
        await holdCheckpoint(tx, group.name);
        await settle(tx);
        await dropLive();
        await shadowTables.handOver(tx, projections, READ_SCHEMA);
      },
    );
  };
  return { group, replay, swapIn, finish: () => db.transaction((tx) => shadowTables.finish(tx)) };
}

/** Erasure waits: a key that went halfway through could leave rows that its item's deletion no longer finds. */
function withShadows<Result>(
  parts: ReplayParts,
  progressOptions: ProgressOptions,
  work: (shadowOf: (group: ProjectionGroup) => Promise<Shadow>) => Promise<Result>,
): Promise<Result> {
  const { db, vault } = parts;
  const clear = (): Promise<void> => new ShadowTables(SHADOW_SCHEMA).drop(db);
  return withErasurePaused(db, async () => {
    const keys = freshKeys(db, vault);
    await clear();
    return work((group) => createShadow(parts, group, keys, progressOptions)).finally(clear);
  });
}

/** Old and new stand at the same event, so they can be swapped one at a time, which needs fewer locks. */
async function swapEach(
  db: Queryable,
  { group, replay, swapIn }: Shadow,
  whole: ProjectionGroup,
): Promise<void> {
  for (const projection of group.projections) {
    for (let gap = Number.POSITIVE_INFINITY; gap > CLOSE_ENOUGH_EVENTS; ) {
      const live = await readCheckpoint(db, group.name);
      gap = live.eventCount - replay.reached.eventCount;
      await reach(replay, live.position);
    }
    await swapIn([projection], async (tx) => {
      await reach(replay, (await readCheckpoint(tx, group.name)).position);
      await claimCheckpoint(tx, whole);
    });
  }
}

/** Some projections of a group. */
export interface Replacement {
  readonly group: ProjectionGroup;
  readonly projections: readonly Projection[];
}

/**
 * Replaces projections with ones replayed to their group's checkpoint, while its runner goes on.
 * Gives the number of events replayed for each group.
 */
export function replaceProjections(
  parts: ReplayParts,
  replacements: readonly Replacement[],
  progressOptions: ProgressOptions,
): Promise<number[]> {
  const { db } = parts;
  return withShadows(parts, progressOptions, async (shadowOf) => {
    const shadows = new Map<ProjectionGroup, Shadow>();
    const positions: Position[] = [];
    for (const { group, projections } of replacements) {
      shadows.set(group, await shadowOf({ ...group, projections }));
      positions.push((await readCheckpoint(db, group.name)).position);
    }
    const replays = [...shadows.values()].map(({ replay }) => replay);
    const [passedByAll = START] = positions.sort((a, b) => Number(a - b));
    await replays[0]?.advanceTo(passedByAll, replays.slice(1));
    await allEnded([...shadows.values()].map(({ finish }) => finish()));
    for (const [group, shadow] of shadows) await swapEach(db, shadow, group);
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
 * Replays a whole group as far as it may go, and gives it a new checkpoint. An event that cannot be applied
 * halts it there; but the core must never show less than it once did, since that would undo blocks and deletions.
 */
export function replaceGroup(
  parts: ReplayParts,
  group: ProjectionGroup,
  progressOptions: ProgressOptions,
): Promise<void> {
  const { db, store } = parts;
  const isCore = group.name === CORE;

  async function haltAt(error: unknown): Promise<Halt> {
    if (!(error instanceof Unappliable)) throw error;
    const reactors = await readReactorCheckpoints(db);
    if (isCore && reactors.some(({ position }) => position >= BigInt(error.halt.position))) throw error;
    return error.halt;
  }

  return withShadows(parts, progressOptions, async (shadowOf) => {
    const { replay, finish, swapIn } = await shadowOf(group);
    const target = isCore ? await store.head() : (await readCheckpoint(db, CORE)).position;
    const halt = await replay.advanceTo(target).then(() => null, haltAt);
    await finish();
    await swapIn(group.projections, (tx) => setCheckpoint(tx, group, replay.reached, halt));
  });
}
