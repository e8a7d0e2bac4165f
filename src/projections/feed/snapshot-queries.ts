import type { Cache } from '../../platform/cache.ts';
import { MINUTE } from '../../platform/clock.ts';
import type { View } from '../audience.ts';
import {
  areCurrent,
  type Candidates,
  END_OF_TIME,
  findCandidates,
  type Moment,
} from './candidate-queries.ts';

/** How many of the newest posts a snapshot holds. Older ones follow them in time order. */
const HELD = 200;
const FROZEN_FOR_MS = 30 * MINUTE;
/** The proof misses what events do not name an author for, such as a stranger's share adding to a post's popularity. */
const REUSED_FOR_MS = MINUTE;

/** Where a page among the older posts starts, so that an offset holds its place as a cursor does. */
export interface Bookmark {
  readonly offset: number;
  readonly after: Moment;
}

/** All that a feed's order was worked out from, kept so that later pages continue the same order. */
export interface Snapshot extends Candidates {
  readonly takenAt: number;
  /** When its candidates were found, which may have been for an earlier snapshot. */
  readonly foundAt: number;
  /** Posts that turned out to be gone before they were served. Those after them move up. */
  readonly gone: readonly string[];
  readonly bookmarks: readonly Bookmark[];
}

/** A cursor names its snapshot by the time it was taken. An offset can only mean the reader's latest. */
export interface SnapshotName {
  readonly reader: string;
  readonly takenAt?: number;
}

const keyOf = ({ reader, takenAt }: SnapshotName): string => `feed ${reader} ${takenAt ?? 'latest'}`;

export async function recallSnapshot(
  cache: Cache,
  name: SnapshotName,
  now: Date,
): Promise<Snapshot | undefined> {
  const kept = await cache.get<Snapshot>(keyOf(name));
  if (!kept || name.takenAt !== undefined) return kept;
  return now.getTime() - kept.takenAt < FROZEN_FOR_MS ? kept : undefined;
}

/** The reader's last candidates, if the core proves that they still stand. They are ranked afresh all the same. */
async function standingCandidates(
  view: View,
  cache: Cache,
  name: SnapshotName,
): Promise<Snapshot | undefined> {
  const last = name.takenAt === undefined ? await cache.get<Snapshot>(keyOf(name)) : undefined;
  const isRecent = last && view.now.getTime() - last.foundAt < REUSED_FOR_MS;
  return isRecent && (await areCurrent(view, last)) ? last : undefined;
}

/** One that the cache has lost is taken again as of its own time, or newer posts would push pages along. */
export async function takeSnapshot(view: View, cache: Cache, name: SnapshotName): Promise<Snapshot> {
  const now = view.now.getTime();
  const before: Moment = name.takenAt === undefined ? END_OF_TIME : [name.takenAt + 1, 0];
  const found = (await standingCandidates(view, cache, name)) ?? {
    ...(await findCandidates(view, before, 0, HELD)),
    foundAt: now,
  };
  return { ...found, takenAt: name.takenAt ?? now, gone: [], bookmarks: [] };
}

export async function keepSnapshot(cache: Cache, name: SnapshotName, snapshot: Snapshot): Promise<void> {
  const keys = new Set([keyOf(name), keyOf({ ...name, takenAt: snapshot.takenAt })]);
  const cost = { bytes: snapshot.list.length + snapshot.watched.length, ttlMs: FROZEN_FOR_MS };
  await Promise.all([...keys].map((key) => cache.set(key, snapshot, cost)));
}
