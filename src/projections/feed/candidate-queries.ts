import type { Signals } from '../../domain/feed/ranking.ts';
import { onlyRow, raw, type Sql, sql } from '../../platform/postgres/database.ts';
import { areFriends, canSeePost, type View, type Viewer, viewerOf, viewLookup } from '../audience.ts';
import type { Basis } from './changes.ts';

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

export const momentOf = ([, createdAtMs, ordinal]: Candidate): Moment => [createdAtMs, ordinal];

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

// With the author taken from outside, Postgres decides what the audience rule says of them once, not for each post.
const POSTS_OF_SOURCE = raw(`(
  select id, source.id as author_id, created_at, ordinal, visibility, shared_post_id, hidden, held, revision, approved_revision,
    reaction_count + 2 * comment_count + 3 * share_count as engagement
  from posts where posts.author_id = source.id)`);

function newestOfSource(viewer: Viewer, within: Sql, most: Sql): Sql {
  return sql`(
    select p.id, p.created_at, p.ordinal, p.engagement, p.shared_post_id from ${POSTS_OF_SOURCE} p
    where ${within} and ${canSeePost(viewer, 'p')} order by p.created_at desc, p.ordinal desc limit ${most})`;
}

// The JSON is joined as text, so that a source's part of it is made once for all of their posts.
const closenessOfSource = (viewer: Viewer): Sql =>
  sql`'"' || ${tieTo(viewer, raw('source.id'))} || '",' || ${interactionsWith(viewer, raw('source.id'))}`;
const AS_LIST =
  raw(`'[' || coalesce(string_agg('["' || id::text || '",' || (date_part('epoch', created_at) * 1000)::bigint::text
  || ',' || ordinal::text || ',' || closeness || ',' || engagement::text || ']', ','), '') || ']'`);

/** Visible posts of the viewer's sources, newest first, from just before a moment. Too costly to share a batch. */
export function findCandidates(
  view: View,
  [beforeMs, beforeOrdinal]: Moment,
  offset: number,
  limit: number,
): Promise<Candidates & Omit<Basis, 'mark'>> {
  const viewer = viewerOf(view);
  const before = sql`${new Date(beforeMs)}::timestamptz`;
  const start = sql`least(${before}, ${viewer.now})`;
  const isBefore = sql`(p.created_at < ${before} or p.ordinal < ${beforeOrdinal})`;
  const inStep = sql`p.created_at > steps.after and p.created_at <= steps.until and ${isBefore}`;
  const wanted = sql`${offset + MOST_COUNTED}::bigint`;
  // With as many sources as posts wanted, their latest posts alone would do. No post older than those can matter.
  const latestPost = newestOfSource(viewer, sql`p.created_at <= ${before} and ${isBefore}`, raw('1'));
  return onlyRow(
    view.db,
    sql`
    with sources as materialized (
      select id, case when count(*) over () < ${wanted} then 'infinity' else (select created_at from ${latestPost} latest) end as posted_at
      from ${sourcesOf(viewer)} source
    ), horizon as materialized (
      select coalesce((
        select posted_at from sources order by posted_at desc nulls last offset ${wanted} - 1 limit 1), '-infinity') as at
    ), active as materialized (
      select id, ${closenessOfSource(viewer)} as closeness from sources source where posted_at >= (select at from horizon)
    ), steps as materialized (
      select greatest(${start} - older, at - interval '1 microsecond') as after,
        case when newer < '0' then ${before} else ${start} - newer end as until
      from horizon, ${STEPS_BACK} step(newer, older)
    ), newest as materialized (
      select found.* from steps, lateral (
        select recent.*, closeness from active source, lateral ${newestOfSource(viewer, inStep, wanted)} recent
        order by recent.created_at desc, recent.ordinal desc
      ) found
      offset ${offset} limit ${MOST_COUNTED}
    )
    select ${AS_LIST} as list, (select count(*) from newest) as total, (select json_agg(id) from sources) as sources,
      to_json(array(
        select distinct (select author_id from posts where id = newest.shared_post_id) from newest where shared_post_id is not null
      )) as quoted
    from (select * from newest limit ${limit}) chosen`,
  );
}

const candidatesBy = viewLookup<
  { sourceIds: readonly string[]; from: Date; fromOrdinal: number },
  { list: string }
>(
  { sourceIds: 'uuid[]', from: 'timestamptz', fromOrdinal: 'bigint' },
  (viewer, { sourceIds, from, fromOrdinal }) => {
    const isSince = sql`p.created_at >= ${from} and (p.created_at > ${from} or p.ordinal >= ${fromOrdinal})`;
    return sql`
      select ${AS_LIST} as list from (
        select recent.*, closeness
        from (select id, ${closenessOfSource(viewer)} as closeness from unnest(${sourceIds}) source(id) offset 0) source,
        lateral ${newestOfSource(viewer, isSince, raw(String(MOST_COUNTED)))} recent) found`;
  },
);

/** Visible posts of some of the viewer's sources from a moment on, in no order. */
export async function findCandidatesBy(
  view: View,
  sourceIds: readonly string[],
  [fromMs, fromOrdinal]: Moment = [0, 0],
): Promise<Candidate[]> {
  const [found] = await candidatesBy(view, { sourceIds, from: new Date(fromMs), fromOrdinal });
  return JSON.parse(found?.list ?? '[]');
}
