import type { Signals } from '../../domain/feed/ranking.ts';
import { raw, sql } from '../../platform/postgres/database.ts';
import { type View, viewLookup } from '../audience.ts';
import { newestPosts } from './newest-posts.ts';
import { interactionsWith, tieTo } from './sources.ts';

/** A post's place in time order. The ordinal parts posts of the same millisecond. */
export type Moment = readonly [createdAtMs: number, ordinal: number];

export type Candidate = readonly [
  id: string,
  ...at: Moment,
  tie: Signals['tie'],
  interactions: number,
  engagement: number,
  isSeen: boolean,
];

type OfAuthor = [
  Signals['tie'],
  interactions: number,
  posts: [id: string, ...at: Moment, engagement: number, isSeen: boolean][],
];

export interface Candidates {
  /** The JSON of `OfAuthor[]`. It stays text until needed, being far smaller to keep that way. */
  readonly list: string;
  readonly count: number;
  readonly hasOlder: boolean;
}

export function newestFirst({ list }: Candidates): Candidate[] {
  const candidates: Candidate[] = [];
  for (const [tie, interactions, posts] of JSON.parse(list) as OfAuthor[]) {
    for (const [id, createdAtMs, ordinal, engagement, isSeen] of posts)
      candidates.push([id, createdAtMs, ordinal, tie, interactions, engagement, isSeen]);
  }
  return candidates.sort((a, b) => b[1] - a[1] || b[2] - a[2]);
}

export const momentOf = ([, createdAtMs, ordinal]: Candidate): Moment => [createdAtMs, ordinal];

/** Later than any post. */
export const END_OF_TIME: Moment = [Date.UTC(9999, 0), 0];

interface Asked {
  readonly beforeTime: Date;
  readonly beforeOrdinal: number;
  readonly offset: number;
  readonly limit: number;
  /** With more, there is no row. */
  readonly mostSources: number;
}

const MOST_SOURCES_IN_A_BATCH = 500;
const MOST_PASSED_IN_A_BATCH = 200;

const gather = viewLookup<Asked, Candidates>(
  {
    beforeTime: 'timestamptz',
    beforeOrdinal: 'bigint',
    offset: 'bigint',
    limit: 'bigint',
    mostSources: 'bigint',
  },
  (viewer, { offset, limit, mostSources, ...before }) => {
    const wanted = {
      viewer,
      ...before,
      count: sql`(${offset} + ${limit} + 1)`,
      sourceCount: raw('reader.sources'),
    };
    const isSeen = sql`view_count > 0 and exists (select from post_views where post_id = id and member_id = ${viewer.id} offset 0)`;
    const author = raw('chosen.author_id');
    return sql`
      select found.* from (
        select 1 + coalesce((select friends + following from graph_totals where member_id = ${viewer.id}), 0)::bigint as sources offset 0
      ) reader, lateral (
        with newest as materialized (
          select * from (${newestPosts(wanted)}) found order by created_at desc, ordinal desc offset ${offset} limit ${limit} + 1)
        select coalesce(sum(posts), 0)::integer as count, (select count(*) from newest) > ${limit} as "hasOlder",
          '[' || coalesce(string_agg(entry, ','), '') || ']' as list
        from (
          select count(*) as posts, '["' || ${tieTo(viewer, author)} || '",' || ${interactionsWith(viewer, author)}::text || ',['
            || string_agg('["' || id::text || '",' || (date_part('epoch', created_at) * 1000)::bigint::text || ',' || ordinal::text
              || ',' || engagement::text || case when ${isSeen} then ',true]' else ',false]' end, ',') || ']]' as entry
          from (select * from newest limit ${limit}) chosen group by author_id) authors
      ) found
      where reader.sources <= ${mostSources}`;
  },
);

/** Visible posts of the viewer's sources and groups, from just before a moment. */
export async function findCandidates(
  view: View,
  [beforeMs, beforeOrdinal]: Moment,
  offset: number,
  limit: number,
): Promise<Candidates> {
  const asked = { beforeTime: new Date(beforeMs), beforeOrdinal, offset, limit };
  const [quick] =
    offset > MOST_PASSED_IN_A_BATCH
      ? []
      : await gather(view, { ...asked, mostSources: MOST_SOURCES_IN_A_BATCH });
  if (quick) return quick;
  const [slow] = await gather(view, { ...asked, mostSources: Number.MAX_SAFE_INTEGER }, { isCostly: true });
  return slow as Candidates;
}
