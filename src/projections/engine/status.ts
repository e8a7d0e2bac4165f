import type { ReadableLog } from '../../eventstore/store.ts';
import { type Clock, SECOND } from '../../platform/clock.ts';
import type { Queryable } from '../../platform/postgres/database.ts';
import { type Follower, readCheckpoints, readReactorCheckpoints } from './checkpoints.ts';
import type { Halt } from './faults.ts';
import { tablesIn, versionOf } from './layout.ts';
import type { ProjectionGroup } from './projection.ts';
import { select } from './selection.ts';
import { SHADOW_SCHEMA } from './shadow-tables.ts';

/** Counting means reading, so it stops here. */
export const MOST_EVENTS_COUNTED = 10_000;

interface StatusParts {
  readonly db: Queryable;
  readonly store: ReadableLog;
  readonly clock: Clock;
}

export interface FollowerStatus {
  readonly name: string;
  readonly state: 'current' | 'behind' | 'halted' | 'missing';
  readonly position: string;
  /** The events that wait, up to `MOST_EVENTS_COUNTED`, and the age of the oldest. */
  readonly lag: { readonly events: number; readonly seconds: number };
  readonly halt: Halt | null;
}

export interface GroupStatus extends FollowerStatus {
  /** How many it has applied. */
  readonly events: number;
  readonly projections: { name: string; version: string; isRebuilding: boolean }[];
}

export interface Status {
  readonly head: string;
  readonly tracks: GroupStatus[];
  readonly reactors: FollowerStatus[];
}

export async function statusOf(
  { store, clock }: StatusParts,
  { name, position, halt }: Follower,
): Promise<FollowerStatus> {
  const waiting = await store.readAll(position, MOST_EVENTS_COUNTED);
  const [oldest] = waiting;
  const age = oldest ? clock.now().getTime() - Date.parse(String(oldest.metadata.time)) : 0;
  const lag = { events: waiting.length, seconds: Math.max(0, Math.round(age / SECOND)) };
  const pace = oldest ? 'behind' : 'current';
  return { name, state: halt ? 'halted' : pace, position: String(position), lag, halt };
}

/** How far each group and reactor has got. With `names`, only those projections, and no reactors. */
export async function status(
  parts: StatusParts,
  groups: readonly ProjectionGroup[],
  { names, signal }: { readonly names?: readonly string[]; readonly signal?: AbortSignal } = {},
): Promise<Status> {
  const { db, store } = parts;
  const checkpoints = await readCheckpoints(db);
  const shadows = await tablesIn(db, SHADOW_SCHEMA);

  async function statusOfGroup({ name, projections }: ProjectionGroup): Promise<GroupStatus> {
    const checkpoint = checkpoints.find((each) => each.name === name);
    const follower = await statusOf(parts, checkpoint ?? { name, position: 0n, halt: null });
    return {
      ...follower,
      state: checkpoint?.isWhole ? follower.state : 'missing',
      events: checkpoint?.eventCount ?? 0,
      projections: projections.map((projection) => ({
        name: projection.name,
        version: versionOf(projection),
        isRebuilding: projection.tables.some((table) => shadows.has(table.name)),
      })),
    };
  }

  const ofGroups = await Promise.all(select(groups, names).map(statusOfGroup));
  signal?.throwIfAborted();
  const reactors = names ? [] : await readReactorCheckpoints(db);
  const ofReactors = await Promise.all(reactors.map((reactor) => statusOf(parts, reactor)));
  return { head: String(await store.head()), tracks: ofGroups, reactors: ofReactors };
}
