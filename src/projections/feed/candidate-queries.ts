import type { Signals } from '../../domain/ranking.ts';
import { raw, type Sql, sql } from '../../platform/database.ts';
import { lookup } from '../../platform/lookup.ts';
import { areFriends, canSeePost, type View, type Viewer, viewLookup } from '../audience.ts';
import { eventsSoFar } from '../paging.ts';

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
  /** How far the core had got. The candidates stand until something happens after this to one of `watched`. */
  readonly mark: number;
  /** The members whose doings they depend on, as a Postgres array. */
  readonly watched: string;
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

// With the author taken from outside, Postgres decides what the audience rule says of them once, not for each post.
const POSTS_OF_SOURCE = raw(`(
  select id, sources.id as author_id, created_at, ordinal, visibility, shared_post_id, hidden, held, revision, approved_revision,
    reaction_count + 2 * comment_count + 3 * share_count as engagement
  from posts where posts.author_id = sources.id)`);

const candidates = viewLookup<Range, Candidates>(
  { before: 'timestamptz', beforeOrdinal: 'bigint', offset: 'bigint', limit: 'integer' },
  (viewer, { before, beforeOrdinal, offset, limit }) => {
    const start = sql`least(${before}, ${viewer.now})`;
    const mostCounted = raw(String(MOST_COUNTED));
    return sql`
      with sources as materialized (
        select id, '"' || ${tieTo(viewer, raw('source.id'))} || '",' || ${interactionsWith(viewer, raw('source.id'))} as closeness
        from ${sourcesOf(viewer)} source
      ), steps as materialized (
        select ${start} - older as after, case when newer < '0' then ${before} else ${start} - newer end as until
        from ${STEPS_BACK} step(newer, older)
      ), newest as materialized (
        select found.* from steps, lateral (
          select recent.*, sources.closeness from sources, lateral (
            select p.id, p.created_at, p.ordinal, p.engagement, p.shared_post_id from ${POSTS_OF_SOURCE} p
            where p.created_at > steps.after and p.created_at <= steps.until
              and (p.created_at < ${before} or p.ordinal < ${beforeOrdinal}) and ${canSeePost(viewer, 'p')}
            order by p.created_at desc, p.ordinal desc limit ${offset} + ${mostCounted}
          ) recent
          order by recent.created_at desc, recent.ordinal desc
        ) found
        offset ${offset} limit ${mostCounted}
      )
      select (select count(*) from newest) as total, ${eventsSoFar} as mark,
        array(select id from sources union all
          select (select author_id from posts where id = newest.shared_post_id) from newest where shared_post_id is not null
        )::text as watched,
        '[' || coalesce(string_agg('["' || id::text || '",' || (date_part('epoch', created_at) * 1000)::bigint::text || ','
          || ordinal::text || ',' || closeness || ',' || engagement::text || ']', ','), '') || ']' as list
      from (select * from newest limit ${limit}) chosen`;
  },
);

const changesSince = lookup<Pick<Candidates, 'mark' | 'watched'>, object>(
  { mark: 'bigint', watched: 'text' },
  ({ mark, watched }) => sql`
    select from feed_changes where member_id = any(${watched}::uuid[]) and ordinal > ${mark} limit 1`,
);

/** Whether nothing that the candidates were found from has changed since. */
export async function areCurrent({ db }: View, { mark, watched }: Candidates): Promise<boolean> {
  return (await changesSince(db, { mark, watched })).length === 0;
}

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
  return found ?? { list: '[]', total: 0, mark: 0, watched: '{}' };
}
