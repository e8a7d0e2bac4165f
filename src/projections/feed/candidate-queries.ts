import type { Signals } from '../../domain/ranking.ts';
import { raw, type Sql, sql } from '../../platform/database.ts';
import { areFriends, canSeePost, type View, type Viewer, viewLookup } from '../audience.ts';

/** A post's place in time order. The ordinal parts posts of the same millisecond. */
export type Moment = readonly [createdAtMs: number, ordinal: number];

export type Candidate = readonly [
  id: string,
  ...at: Moment,
  tie: Signals['tie'],
  interactions: number,
  engagement: number,
];

export interface Candidates {
  /** The JSON of `Candidate[]`, newest first. It stays text until needed, being far smaller to keep that way. */
  readonly list: string;
  /** Counted from the first candidate asked for, and no further than `MOST_COUNTED`. */
  readonly total: number;
}

export const MOST_COUNTED = 1000;
/** Later than any post. */
export const END_OF_TIME: Moment = [Date.UTC(9999, 0), 0];

/** The viewer, their friends and those they follow. */
export function sourcesOf(viewer: Viewer): Sql {
  return sql`(
    select ${viewer.id} as id
    union select friend_id from friendships where member_id = ${viewer.id}
    union select followed_id from follows where follower_id = ${viewer.id})`;
}

export function tieTo(viewer: Viewer, authorId: Sql): Sql {
  return sql`case when ${authorId} = ${viewer.id} then 'self'
    when ${areFriends(viewer.id, authorId)} then 'friend' else 'followed' end`;
}

export function interactionsWith(viewer: Viewer, authorId: Sql): Sql {
  return sql`coalesce((select count from interactions where member_id = ${viewer.id} and author_id = ${authorId}), 0)`;
}

// Looking back in widening steps, and stopping once there is enough, keeps years of history out of the work.
const STEPS_BACK = raw(`(values
  (interval '-1 ms', interval '1 day'), ('1 day', '4 days'), ('4 days', '16 days'),
  ('16 days', '90 days'), ('90 days', '1 year'), ('1 year', '1000 years'))`);

interface Range {
  readonly before: Date;
  readonly beforeOrdinal: number;
  readonly offset: number;
  readonly limit: number;
}

const candidates = viewLookup<Range, Candidates>(
  { before: 'timestamptz', beforeOrdinal: 'bigint', offset: 'bigint', limit: 'integer' },
  (viewer, { before, beforeOrdinal, offset, limit }) => {
    const start = sql`least(${before}, ${viewer.now})`;
    const wanted = sql`${offset} + ${raw(String(MOST_COUNTED))}`;
    return sql`
      with sources as materialized (
        select id, ${tieTo(viewer, raw('source.id'))} as tie, ${interactionsWith(viewer, raw('source.id'))} as interactions
        from ${sourcesOf(viewer)} source
      ), newest as materialized (
        select found.* from ${STEPS_BACK} step(newer, older), lateral (
          select recent.*, sources.tie, sources.interactions from sources, lateral (
            select p.id, p.created_at, p.ordinal, p.reaction_count + 2 * p.comment_count + 3 * p.share_count as engagement
            from posts p
            where p.author_id = sources.id and p.created_at > ${start} - step.older
              and p.created_at <= case when step.newer < '0' then ${before} else ${start} - step.newer end
              and (p.created_at < ${before} or p.ordinal < ${beforeOrdinal}) and ${canSeePost(viewer, 'p')}
            order by p.created_at desc, p.ordinal desc limit ${wanted}
          ) recent
          order by recent.created_at desc, recent.ordinal desc
        ) found
        offset ${offset} limit ${raw(String(MOST_COUNTED))}
      )
      select (select count(*) from newest) as total, '[' || coalesce(string_agg(
        concat('["', id, '",', (date_part('epoch', created_at) * 1000)::bigint, ',', ordinal, ',"', tie, '",', interactions, ',', engagement, ']'),
        ','), '') || ']' as list
      from (select * from newest limit ${limit}) chosen`;
  },
);

/** Visible posts of the viewer's sources, newest first, from just before a moment. */
export async function findCandidates(
  view: View,
  before: Moment,
  offset: number,
  limit: number,
): Promise<Candidates> {
  const [found] = await candidates(view, {
    before: new Date(before[0]),
    beforeOrdinal: before[1],
    offset,
    limit,
  });
  return found ?? { list: '[]', total: 0 };
}
