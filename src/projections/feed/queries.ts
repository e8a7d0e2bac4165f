import { JUST_POSTED_MS, type Ranked, rank, type Signals, scored } from '../../domain/feed/ranking.ts';
import { invalid } from '../../domain/refusal.ts';
import type { Cache } from '../../platform/cluster/cache.ts';
import type { View } from '../audience.ts';
import { unwantedAmong } from '../mutes/queries.ts';
import { type Cursor, type Paging, requireCursorOfLength, type Slice } from '../paging.ts';
import { type FullPost, loadPosts } from '../posts/post-queries.ts';
import { END_OF_TIME, findCandidates } from './candidate-queries.ts';
import { type Candidate, type Moment, newestFirst } from './candidates.ts';
import {
  type Bookmark,
  keepSnapshot,
  latestSnapshot,
  newSnapshot,
  type Snapshot,
  snapshotTakenAt,
} from './snapshot-queries.ts';

export interface FeedRequest {
  readonly sessionId: string;
  readonly sort: 'ranked' | 'recent';
  readonly paging: Paging;
}

/** Where a page starts. */
interface Place {
  readonly offset: number;
  /** Of the snapshot to continue, if a cursor names one. */
  readonly takenAt?: number;
  /** The last post served, once the pages have reached past the snapshot. */
  readonly after?: Moment;
}

interface Page {
  readonly items: Ranked<FullPost>[];
  readonly hasMore: boolean;
  /** Posts of the snapshot that were passed over, because the viewer can no longer see them. */
  readonly gone: readonly string[];
  /** Where the page ends, if it reaches past the snapshot. */
  readonly after?: Moment;
}

/** More than one, so that a page can be asked for again. */
const BOOKMARKS_KEPT = 10;

/** Posts by the viewer, their friends and those they follow. A first page fixes the order for those after it. */
export async function readFeed(
  view: View,
  cache: Cache,
  { sessionId, sort, paging }: FeedRequest,
): Promise<Slice<Ranked<FullPost>>> {
  const place = placeOf(paging);
  const { offset } = place;
  const reader = `${sessionId} ${sort}`;
  const snapshot = await snapshotFor(view, cache, reader, place);

  const after = place.after ?? snapshot.bookmarks.findLast((mark) => mark.offset === offset)?.after;
  const page = after
    ? await readOlder(view, snapshot, { offset: 0, after }, paging.limit)
    : await readFrozen(view, snapshot, sort, offset, paging.limit);

  const nextOffset = offset + page.items.length;
  const updated = recordPage(snapshot, page, nextOffset);
  if (updated !== snapshot) await keepSnapshot(cache, reader, updated);

  return {
    items: page.items,
    total: Math.max(
      updated.count - updated.gone.length,
      page.items.length && nextOffset + Number(page.hasMore),
    ),
    offset,
    hasMore: page.hasMore,
    next: page.hasMore ? cursorOf(snapshot, nextOffset, page.after) : undefined,
  };
}

function snapshotFor(view: View, cache: Cache, reader: string, place: Place): Promise<Snapshot> {
  if (place.takenAt !== undefined) return snapshotTakenAt(view, cache, reader, place.takenAt);
  return place.offset > 0 ? latestSnapshot(view, cache, reader) : newSnapshot(view, cache, reader);
}

function cursorOf({ takenAt }: Snapshot, offset: number, after: Moment = [0, 0]): Cursor {
  return [takenAt, offset, ...after];
}

function placeOf({ cursor, offset }: Paging): Place {
  requireCursorOfLength(cursor, 4);
  if (!cursor) return { offset };
  const [takenAt = 0, served = 0, createdAtMs = 0, ordinal = 0] = cursor;
  if (cursor.some((part) => part < 0 || part > END_OF_TIME[0]))
    throw invalid('cursor', 'This cursor is damaged.');
  return { takenAt, offset: served, after: ordinal > 0 ? [createdAtMs, ordinal] : undefined };
}

function recordPage(snapshot: Snapshot, { gone, after }: Page, nextOffset: number): Snapshot {
  if (gone.length === 0 && !after) return snapshot;
  const bookmarks = after ? [...snapshot.bookmarks, { offset: nextOffset, after }] : snapshot.bookmarks;
  return { ...snapshot, gone: [...snapshot.gone, ...gone], bookmarks: bookmarks.slice(-BOOKMARKS_KEPT) };
}

/** A page in the snapshot's order, filled up with older posts where the snapshot ends. */
async function readFrozen(
  view: View,
  snapshot: Snapshot,
  sort: FeedRequest['sort'],
  offset: number,
  limit: number,
): Promise<Page> {
  const newest = newestFirst(snapshot);
  const inOrder = sort === 'ranked' ? rank(newest, signalsAt(snapshot)) : inTimeOrder(snapshot, newest);
  const frozen = inOrder.filter(({ item }) => !snapshot.gone.some((id) => id === item.id));
  const { items, gone } = await loadVisible(
    view,
    frozen.slice(offset),
    limit,
    snapshot.takenAt === view.now.getTime() && offset === 0 ? loadPosts : loadWanted,
  );

  const frozenCount = frozen.length - gone.length;
  const oldest = newest.at(-1);
  const hasOlder = oldest !== undefined && snapshot.hasOlder;
  if (!hasOlder || items.length === limit) {
    return { items, gone, hasMore: hasOlder || offset + items.length < frozenCount };
  }
  const from = { after: oldest.moment, offset: Math.max(offset - frozenCount, 0) };
  const older = await readOlder(view, snapshot, from, limit - items.length);
  return { ...older, items: [...items, ...older.items], gone };
}

async function readOlder(view: View, snapshot: Snapshot, from: Bookmark, limit: number): Promise<Page> {
  const found = await findCandidates(view, from.after, from.offset, limit);
  const older = newestFirst(found);
  const { items } = await loadVisible(view, inTimeOrder(snapshot, older), older.length, loadPosts);
  const last = older.at(-1);
  return { items, gone: [], hasMore: found.hasOlder, after: last?.moment };
}

function signalsAt({ takenAt }: Snapshot): (candidate: Candidate) => Signals {
  return ({ createdAtMs, tie, interactions, engagement, isSeen }) => ({
    // A view of one's own post is never recorded.
    isSeen: isSeen || (tie === 'self' && takenAt - createdAtMs >= JUST_POSTED_MS),
    tie,
    interactions,
    engagement,
    ageMs: takenAt - createdAtMs,
  });
}

function inTimeOrder(snapshot: Snapshot, newestFirst: readonly Candidate[]): Ranked<Candidate>[] {
  const signalsOf = signalsAt(snapshot);
  return newestFirst.map((candidate) => scored(candidate, signalsOf(candidate)));
}

/** For candidates that were gathered earlier: the viewer may have muted or hidden some since. */
async function loadWanted(view: View, ids: readonly string[]): Promise<FullPost[]> {
  const [posts, unwanted] = await Promise.all([loadPosts(view, ids), unwantedAmong(view, ids)]);
  return posts.filter(({ id }) => !unwanted.has(id));
}

/** The first `limit` of the candidates that the viewer may still see, and those passed over on the way. */
async function loadVisible(
  view: View,
  candidates: readonly Ranked<Candidate>[],
  limit: number,
  load: typeof loadPosts,
): Promise<Pick<Page, 'items' | 'gone'>> {
  const items: Ranked<FullPost>[] = [];
  const gone: string[] = [];
  for (const some of [candidates.slice(0, limit), candidates.slice(limit)]) {
    if (items.length === limit) break;
    const ids = some.map(({ item }) => item.id);
    const byId = new Map((await load(view, ids)).map((post) => [post.id, post]));
    for (const [index, { score, signals }] of some.entries()) {
      if (items.length === limit) break;
      const item = byId.get(ids[index] as string);
      if (item) items.push({ item, score, signals });
      else gone.push(ids[index] as string);
    }
  }
  return { items, gone };
}
