import { randomInt } from 'node:crypto';
import { type Ranked, rank, type Signals, scored } from '../../domain/ranking.ts';
import { invalid } from '../../domain/refusal.ts';
import type { Cache } from '../../platform/cache.ts';
import { MINUTE } from '../../platform/clock.ts';
import type { View } from '../audience.ts';
import { type FullPost, loadPosts } from '../content/post-queries.ts';
import { type Paging, requireCursorOfLength, type Slice } from '../paging.ts';
import {
  type Candidate,
  END_OF_TIME,
  findCandidates,
  MOST_COUNTED,
  type Moment,
} from './candidate-queries.ts';

/** How many of the newest posts are ranked. Older ones follow them in time order. */
const RANKED = 200;
const FROZEN_FOR_MS = 30 * MINUTE;

export interface FeedRequest {
  readonly sessionId: string;
  readonly sort: 'ranked' | 'recent';
  readonly paging: Paging;
}

/** All that an order was worked out from, kept so that later pages continue the same order. */
interface Snapshot {
  readonly id: number;
  readonly takenAt: number;
  readonly list: string;
  readonly total: number;
  /** Posts that turned out to be gone before they were served. Those after them move up. */
  readonly gone: readonly string[];
}

const momentOf = ([, createdAtMs, ordinal]: Candidate): Moment => [createdAtMs, ordinal];

function signalsAt(nowMs: number): (candidate: Candidate) => Signals {
  return ([, createdAtMs, , tie, interactions, engagement]) => ({
    tie,
    interactions,
    engagement,
    ageMs: nowMs - createdAtMs,
  });
}

function readCursor({ cursor, offset }: Paging): { snapshotId?: number; offset: number; after?: Moment } {
  requireCursorOfLength(cursor, 4);
  if (!cursor) return { offset };
  const [snapshotId = 0, served = 0, createdAtMs = 0, ordinal = 0] = cursor;
  if (cursor.some((part) => part < 0) || createdAtMs > END_OF_TIME[0])
    throw invalid('cursor', 'This cursor is damaged.');
  return { snapshotId, offset: served, after: ordinal > 0 ? [createdAtMs, ordinal] : undefined };
}

async function takeSnapshot(view: View): Promise<Snapshot> {
  const candidates = await findCandidates(view, END_OF_TIME, 0, RANKED);
  return { ...candidates, id: randomInt(2 ** 32), takenAt: view.now.getTime(), gone: [] };
}

/** Posts by the viewer, their friends and those they follow. A first page fixes the order for those after it. */
export async function readFeed(
  view: View,
  cache: Cache,
  { sessionId, sort, paging }: FeedRequest,
): Promise<Slice<Ranked<FullPost>>> {
  const { snapshotId, offset, after } = readCursor(paging);
  const keyOf = (id: number | 'latest'): string => `feed ${sessionId} ${sort} ${id}`;
  const keep = (key: string, snapshot: Snapshot): Promise<void> =>
    cache.set(key, snapshot, { bytes: snapshot.list.length, ttlMs: FROZEN_FOR_MS });

  const kept = offset > 0 ? await cache.get<Snapshot>(keyOf(snapshotId ?? 'latest')) : undefined;
  const snapshot =
    kept && view.now.getTime() - kept.takenAt < FROZEN_FOR_MS ? kept : await takeSnapshot(view);
  const newest: Candidate[] = JSON.parse(snapshot.list);
  const signalsOf = signalsAt(snapshot.takenAt);
  const inOrder =
    sort === 'ranked' ? rank(newest, signalsOf) : newest.map((each) => scored(each, signalsOf(each)));
  const frozen = inOrder.filter(({ item: [id] }) => !snapshot.gone.includes(id));

  const { page, gone } = await loadVisible(view, after ? [] : frozen.slice(offset), paging.limit);
  const frozenCount = frozen.length - gone.length;
  const updated = { ...snapshot, gone: [...snapshot.gone, ...gone] };
  await Promise.all([
    keep(keyOf(snapshot.id), updated),
    snapshotId === undefined && keep(keyOf('latest'), updated),
  ]);

  let hasMore = offset + page.length < frozenCount || snapshot.total > newest.length;
  let last: Moment = [0, 0];
  const oldest = newest.at(-1);
  if (page.length < paging.limit && oldest && (after || snapshot.total > newest.length)) {
    const skipped = after ? 0 : Math.max(offset - frozenCount, 0);
    const found = await findCandidates(view, after ?? momentOf(oldest), skipped, paging.limit - page.length);
    const older = (JSON.parse(found.list) as Candidate[]).map((each) => scored(each, signalsOf(each)));
    page.push(...(await loadVisible(view, older, older.length)).page);
    hasMore = found.total > older.length;
    last = momentOf(older.at(-1)?.item ?? oldest);
  }

  const total = Math.min(snapshot.total - updated.gone.length, MOST_COUNTED);
  const next = hasMore ? [snapshot.id, offset + page.length, ...last] : undefined;
  return { items: page, total, offset, hasMore, next };
}

/** The first `limit` of the candidates that the viewer may still see, and those passed over on the way. */
async function loadVisible(
  view: View,
  candidates: readonly Ranked<Candidate>[],
  limit: number,
): Promise<{ page: Ranked<FullPost>[]; gone: string[] }> {
  const ids = candidates.map(({ item: [id] }) => id);
  const posts = await loadPosts(view, ids.slice(0, limit));
  if (posts.length < limit) posts.push(...(await loadPosts(view, ids.slice(limit))));

  const byId = new Map(posts.map((post) => [post.id, post]));
  const page: Ranked<FullPost>[] = [];
  const gone: string[] = [];
  for (const candidate of candidates) {
    if (page.length === limit) break;
    const post = byId.get(candidate.item[0]);
    if (post) page.push({ ...candidate, item: post });
    else gone.push(candidate.item[0]);
  }
  return { page, gone };
}
