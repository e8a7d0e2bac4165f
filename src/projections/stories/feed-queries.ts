import { randomInt } from 'node:crypto';
import { type Ranked, rank, type Signals, scored } from '../../domain/feed/ranking.ts';
import { groupBy } from '../../domain/group-by.ts';
import { MINUTE } from '../../platform/clock.ts';
import type { Cache } from '../../platform/cluster/cache.ts';
import { raw, type Sql, sql } from '../../platform/postgres/database.ts';
import { cardOf, type MemberCard } from '../accounts/queries.ts';
import { canSeeStory, isRunning, isShowable, type View, type Viewer, viewerOf } from '../audience.ts';
import type { FeedRequest } from '../feed/queries.ts';
import { interactionsWith, sourcesOf, tieTo } from '../feed/sources.ts';
import { hasMuted } from '../mutes/audience.ts';
import { mutedAmong } from '../mutes/queries.ts';
import { mapSlice, type Paging, requireCursorOfLength, type Slice, slice } from '../paging.ts';
import { findStories, type StoryRow } from './queries.ts';

type Candidate = Signals & { readonly id: string };

interface Snapshot {
  readonly id: number;
  readonly takenAt: number;
  readonly order: readonly Ranked<string>[];
}

const MOST_RANKED = 1000;
const FROZEN_FOR_MS = 30 * MINUTE;
const BYTES_PER_ENTRY = 250;

/** Running stories `s` by the viewer, their friends and those they follow, and any that name the viewer. */
const offeredTo = (viewer: Viewer): Sql => sql`(
    select story.id from ${sourcesOf(viewer)} source
    join stories story on story.author_id = source.id and story.expires_at > ${viewer.now}
    union
    select id from stories where privacy = 'Custom' and expires_at > ${viewer.now} and ${viewer.id} = any(allowed_ids)
  ) offered join stories s using (id)
  where ${isRunning(viewer, 's')} and ${isShowable('s')} and ${canSeeStory(viewer, 's')}
    and not ${hasMuted(viewer, raw('s.author_id'))}`;

function findCandidates(view: View): Promise<Candidate[]> {
  const viewer = viewerOf(view);
  return view.db.query(sql`
    select s.id, ${tieTo(viewer, raw('s.author_id'))} as tie, ${interactionsWith(viewer, raw('s.author_id'))} as interactions,
      date_part('epoch', ${viewer.now} - s.created_at) * 1000 as "ageMs",
      s.attention / 2.0::float + s.reaction_count + 2 * s.reply_count as engagement
    from ${offeredTo(viewer)} order by s.created_at desc, s.ordinal desc limit ${MOST_RANKED}`);
}

async function takeSnapshot(view: View, sort: FeedRequest['sort']): Promise<Snapshot> {
  const candidates = await findCandidates(view);
  const inOrder =
    sort === 'ranked' ? rank(candidates, (each) => each) : candidates.map((each) => scored(each, each));
  return {
    id: randomInt(2 ** 32),
    takenAt: view.now.getTime(),
    order: inOrder.map((each) => ({ ...each, item: each.item.id })),
  };
}

/** A first page fixes the order for those after it. A story that ends meanwhile leaves its page one short. */
export async function readStoryFeed(
  view: View,
  cache: Cache,
  { sessionId, sort, paging }: FeedRequest,
): Promise<Slice<Ranked<StoryRow>>> {
  requireCursorOfLength(paging.cursor, 2);
  const [snapshotId, offset = paging.offset] = paging.cursor ?? [];
  const keyOf = (id: number | 'latest'): string => `stories ${sessionId} ${sort} ${id}`;

  let snapshot = offset > 0 ? await cache.get<Snapshot>(keyOf(snapshotId ?? 'latest')) : undefined;
  if (!snapshot || view.now.getTime() - snapshot.takenAt >= FROZEN_FOR_MS) {
    snapshot = await takeSnapshot(view, sort);
    const cost = { bytes: snapshot.order.length * BYTES_PER_ENTRY, ttlMs: FROZEN_FOR_MS };
    await Promise.all([
      cache.set(keyOf(snapshot.id), snapshot, cost),
      cache.set(keyOf('latest'), snapshot, cost),
    ]);
  }

  const end = offset + paging.limit;
  const page = snapshot.order.slice(offset, end);
  const stories = await findStories(view, { ids: page.map(({ item }) => item) });
  const muted = await mutedAmong(
    view,
    stories.map(({ author_id }) => author_id),
  );
  const byId = new Map(
    stories.filter(({ author_id }) => !muted.has(author_id)).map((story) => [story.id, story]),
  );
  const items = page.flatMap((entry) => {
    const story = byId.get(entry.item);
    return story ? [{ ...entry, item: story }] : [];
  });
  const total = snapshot.order.length;
  return { items, total, offset, next: end < total ? [snapshot.id, end] : undefined };
}

export interface TrayEntry {
  readonly author: MemberCard;
  readonly hasUnseen: boolean;
  /** Oldest first. */
  readonly stories: StoryRow[];
}

const MOST_OF_EACH_AUTHOR = raw('30');

/** Authors with something unseen come first, and then those with the newest story. */
export async function readStoryTray(view: View, paging: Paging): Promise<Slice<TrayEntry>> {
  const viewer = viewerOf(view);
  const isUnseen = sql`s.author_id <> ${viewer.id} and not exists (
    select from story_responses where story_id = s.id and member_id = ${viewer.id} and viewed_at is not null)`;
  const page = await slice<Omit<TrayEntry, 'stories'> & { ids: string[] }>(view.db, paging, {
    select: sql`${cardOf(raw('tray.author_id'))} as author, has_unseen as "hasUnseen", to_json(ids[1:${MOST_OF_EACH_AUTHOR}]) as ids`,
    from: sql`(
      select s.author_id, bool_or(${isUnseen}) as has_unseen, max(s.ordinal) as newest, array_agg(s.id order by s.ordinal desc) as ids
      from ${offeredTo(viewer)} group by s.author_id) tray where true`,
    orderBy: [sql`has_unseen`, sql`newest`],
  });
  const stories = await findStories(view, { ids: page.items.flatMap(({ ids }) => ids) });
  const byAuthor = groupBy(
    stories.toSorted((a, b) => a.ordinal - b.ordinal),
    ({ author_id }) => author_id,
  );
  return mapSlice(page, ({ author, hasUnseen }) => ({
    author,
    hasUnseen,
    stories: byAuthor.get(author.id) ?? [],
  }));
}
