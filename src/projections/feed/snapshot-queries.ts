import { MINUTE } from '../../platform/clock.ts';
import type { Cache } from '../../platform/cluster/cache.ts';
import type { View } from '../audience.ts';
import {
  type Candidate,
  type Candidates,
  END_OF_TIME,
  findCandidates,
  findCandidatesBy,
  MOST_COUNTED,
  type Moment,
  momentOf,
} from './candidate-queries.ts';
import type { Basis, FeedChanges } from './changes.ts';

/** How many of the newest posts a snapshot holds. Older ones follow them in time order. */
const HELD = 200;
/** `FeedChanges` misses what events name no source for, such as a stranger's share adding to a post's popularity. */
const REUSED_FOR_MS = MINUTE;
const FROZEN_FOR_MS = 30 * MINUTE + REUSED_FOR_MS;
const MOST_SOURCES_READ_AGAIN = 100;
const BYTES_PER_ID = 64;

export interface FeedMemory {
  readonly cache: Cache;
  readonly feedChanges: FeedChanges;
}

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

/** Names the snapshot of a reader's last first page, and says what it takes to bring that up to date. */
interface Latest extends Basis {
  readonly takenAt: number;
  readonly gatheredAt: number;
}

const keyOf = (reader: string, takenAt: number | 'latest'): string => `home ${reader} ${takenAt}`;

const snapshotOf = ({ list, total }: Candidates, takenAt: number): Snapshot => ({
  list,
  total,
  takenAt,
  gone: [],
  bookmarks: [],
});

export function keepSnapshot(cache: Cache, reader: string, snapshot: Snapshot): Promise<void> {
  const cost = { bytes: snapshot.list.length, ttlMs: FROZEN_FOR_MS };
  return cache.set(keyOf(reader, snapshot.takenAt), snapshot, cost);
}

async function keepAsLatest(
  cache: Cache,
  reader: string,
  snapshot: Snapshot,
  basis: Omit<Latest, 'takenAt'>,
): Promise<Snapshot> {
  const cost = { bytes: (basis.sources.length + basis.quoted.length) * BYTES_PER_ID, ttlMs: FROZEN_FOR_MS };
  await Promise.all([
    keepSnapshot(cache, reader, snapshot),
    cache.set(keyOf(reader, 'latest'), { ...basis, takenAt: snapshot.takenAt }, cost),
  ]);
  return snapshot;
}

/** The reader's latest snapshot, unless it is older than `ageMs`. */
async function recallLatest(
  { now }: View,
  cache: Cache,
  reader: string,
  ageMs: number,
): Promise<[Latest, Snapshot] | []> {
  const latest = await cache.get<Latest>(keyOf(reader, 'latest'));
  if (!latest || now.getTime() - latest.gatheredAt >= ageMs) return [];
  const snapshot = await cache.get<Snapshot>(keyOf(reader, latest.takenAt));
  return snapshot ? [latest, snapshot] : [];
}

/** Reads again the posts of sources that have only grown, as far back as the candidates go. */
async function withGrowth(view: View, { list, total }: Candidates, grown: string[]): Promise<Candidates> {
  const known: Candidate[] = JSON.parse(list);
  const oldest = total > known.length ? known.at(-1) : undefined;
  const found = await findCandidatesBy(view, grown, oldest && momentOf(oldest));
  const all = [...new Map([...known, ...found].map((candidate) => [candidate[0], candidate])).values()];
  all.sort(([, time, ordinal], [, otherTime, otherOrdinal]) => otherTime - time || otherOrdinal - ordinal);
  return {
    list: JSON.stringify(all.slice(0, HELD)),
    total: Math.min(total + all.length - known.length, MOST_COUNTED),
  };
}

/** For a first page: the reader's latest snapshot brought up to date where that can be done, or else a new one. */
export async function currentSnapshot(
  view: View,
  { cache, feedChanges }: FeedMemory,
  reader: string,
): Promise<Snapshot> {
  const now = view.now.getTime();
  const [mark, [latest, last]] = await Promise.all([
    feedChanges.mark(),
    recallLatest(view, cache, reader, REUSED_FOR_MS),
  ]);
  const grown = latest && (await feedChanges.grownUpTo(mark, view.viewerId ?? '', latest));
  if (last && grown?.length === 0) return last;
  if (last && grown && grown.length <= MOST_SOURCES_READ_AGAIN) {
    const snapshot = snapshotOf(await withGrowth(view, last, grown), now);
    return keepAsLatest(cache, reader, snapshot, { ...latest, mark });
  }
  const { sources, quoted, ...found } = await findCandidates(view, END_OF_TIME, 0, HELD);
  return keepAsLatest(cache, reader, snapshotOf(found, now), { sources, quoted, mark, gatheredAt: now });
}

/** For an offset, which can only mean the reader's latest snapshot. */
export async function latestSnapshot(view: View, memory: FeedMemory, reader: string): Promise<Snapshot> {
  const [, kept] = await recallLatest(view, memory.cache, reader, FROZEN_FOR_MS);
  return kept ?? currentSnapshot(view, memory, reader);
}

/** For a cursor. One that the cache has lost is taken again as of its own time, or newer posts would push pages along. */
export async function snapshotTakenAt(
  view: View,
  cache: Cache,
  reader: string,
  takenAt: number,
): Promise<Snapshot> {
  const kept = await cache.get<Snapshot>(keyOf(reader, takenAt));
  if (kept) return kept;
  const snapshot = snapshotOf(await findCandidates(view, [takenAt + 1, 0], 0, HELD), takenAt);
  await keepSnapshot(cache, reader, snapshot);
  return snapshot;
}
