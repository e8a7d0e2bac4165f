import { MINUTE } from '../../platform/clock.ts';
import type { Cache } from '../../platform/cluster/cache.ts';
import type { View } from '../audience.ts';
import { END_OF_TIME, findCandidates } from './candidate-queries.ts';
import type { Candidates, Moment } from './candidates.ts';

/** How many of the newest posts a snapshot holds. Older ones follow them in time order. */
const RANKED = 200;
const FROZEN_FOR_MS = 30 * MINUTE;

/** Where a page among the older posts starts, so that an offset holds its place as a cursor does. */
export interface Bookmark {
  readonly offset: number;
  readonly after: Moment;
}

/** All that a feed's order was worked out from, kept so that later pages continue the same order. */
export interface Snapshot extends Candidates {
  readonly takenAt: number;
  /** Posts that turned out to be gone before they were served. Those after them move up. */
  readonly gone: readonly string[];
  readonly bookmarks: readonly Bookmark[];
}

const keyOf = (reader: string, takenAt: number | 'latest'): string => `feed order ${reader} ${takenAt}`;

export function keepSnapshot(cache: Cache, reader: string, snapshot: Snapshot): Promise<void> {
  return cache.set(keyOf(reader, snapshot.takenAt), snapshot, {
    bytes: snapshot.packed.length,
    ttlMs: FROZEN_FOR_MS,
  });
}

async function take(
  view: View,
  cache: Cache,
  reader: string,
  takenAt: number,
  before: Moment,
): Promise<Snapshot> {
  const snapshot = { ...(await findCandidates(view, before, 0, RANKED)), takenAt, gone: [], bookmarks: [] };
  await keepSnapshot(cache, reader, snapshot);
  return snapshot;
}

/** For a first page. */
export async function newSnapshot(view: View, cache: Cache, reader: string): Promise<Snapshot> {
  const takenAt = view.now.getTime();
  const snapshot = await take(view, cache, reader, takenAt, END_OF_TIME);
  await cache.set(keyOf(reader, 'latest'), { takenAt }, { bytes: 0, ttlMs: FROZEN_FOR_MS });
  return snapshot;
}

/** For an offset, which can only mean the reader's latest snapshot. */
export async function latestSnapshot(view: View, cache: Cache, reader: string): Promise<Snapshot> {
  const { takenAt = 0 } = (await cache.get<{ takenAt: number }>(keyOf(reader, 'latest'))) ?? {};
  const isFresh = view.now.getTime() - takenAt <= FROZEN_FOR_MS;
  return (isFresh && (await cache.get<Snapshot>(keyOf(reader, takenAt)))) || newSnapshot(view, cache, reader);
}

/** For a cursor. One that the cache has lost is taken again as of its own time, or newer posts would push pages along. */
export async function snapshotTakenAt(
  view: View,
  cache: Cache,
  reader: string,
  takenAt: number,
): Promise<Snapshot> {
  return (
    (await cache.get<Snapshot>(keyOf(reader, takenAt))) ??
    take(view, cache, reader, takenAt, [takenAt + 1, 0])
  );
}
