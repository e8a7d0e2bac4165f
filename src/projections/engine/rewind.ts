import { LogIsOlder, type Position, type ReadableLog, START } from '../../eventstore/store.ts';
import { type Queryable, sql } from '../../platform/postgres/database.ts';
import { type Follower, forgetCheckpoint, readCheckpoints, readReactorCheckpoints } from './checkpoints.ts';

interface Parts {
  readonly db: Queryable;
  readonly store: ReadableLog;
}

interface Strays {
  readonly tracks: string[];
  readonly reactors: string[];
}

/** The groups and reactors whose checkpoint is at an event that the log does not have. */
async function findStrays({ db, store }: Parts): Promise<Strays> {
  const [groups, reactors] = await Promise.all([readCheckpoints(db), readReactorCheckpoints(db)]);
  const lacking = new Set<Position>();
  const positions = new Set([...groups, ...reactors].map(({ position }) => position));
  positions.delete(START);
  await Promise.all([...positions].map(async (each) => (await store.holds(each)) || lacking.add(each)));
  const strayOf = (followers: readonly Follower[]): string[] =>
    followers.filter(({ position }) => lacking.has(position)).map(({ name }) => name);
  return { tracks: strayOf(groups), reactors: strayOf(reactors) };
}

/** New events in an older log would lie behind the checkpoints: stored, and never shown. */
export async function requireCheckpointsInLog(parts: Parts): Promise<void> {
  const { tracks: groups, reactors } = await findStrays(parts);
  if (groups.length + reactors.length > 0) throw new LogIsOlder();
}

/** Accepts an older log. Its groups are built anew at the next start, and its reactors go on from the head. */
export async function rewind(parts: Parts): Promise<Strays> {
  const { db, store } = parts;
  const strays = await findStrays(parts);
  await db.query(sql`
    update reactor_checkpoints set position = ${await store.head()}, halt = null
    where name = any(${strays.reactors})`);
  for (const group of strays.tracks) await forgetCheckpoint(db, group);
  return strays;
}
