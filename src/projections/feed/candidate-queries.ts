import type { Signals } from '../../domain/feed/ranking.ts';
import { join, onlyRow, raw, type Sql, sql } from '../../platform/postgres/database.ts';
import { areFriends, canSeePost, type View, type Viewer, viewerOf } from '../audience.ts';
import { awaitsApproval } from '../groups/audience.ts';
import { isWantedInFeed } from '../mutes/audience.ts';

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

export interface Candidates {
  /** The JSON of `Candidate[]`, newest first. It stays text until needed, being far smaller to keep that way. */
  readonly list: string;
  readonly count: number;
  readonly hasOlder: boolean;
}

export const momentOf = ([, createdAtMs, ordinal]: Candidate): Moment => [createdAtMs, ordinal];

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

const ENGAGEMENT = raw('reaction_count + 2 * comment_count + 3 * share_count');

// With the author taken from outside, Postgres decides what the audience rule says of them once, not for each post.
const POSTS_OF_SOURCE = sql`(
  select id, source.source_id as author_id, created_at, ordinal, visibility, shared_post_id, hidden, held, revision,
    approved_revision, view_count, ${ENGAGEMENT} as engagement
  from posts where posts.author_id = source.source_id)`;

/** Part of the JSON of a `Candidate`, which is joined as text so that this is made once for all of a source's posts. */
const closenessTo = (viewer: Viewer, authorId: Sql): Sql =>
  sql`'"' || ${tieTo(viewer, authorId)} || '",' || ${interactionsWith(viewer, authorId)}`;

/** For each row `source`, its next visible posts before the moment in that row. `is_last` marks one that more may follow. */
function nextPosts(viewer: Viewer, sources: Sql, horizon: Sql, most: Sql): Sql {
  return sql`
    select source.source_id, source.closeness, post.* from ${sources} source, lateral (
      select p.id, p.created_at, p.ordinal, p.engagement, p.view_count,
        row_number() over (order by p.created_at desc, p.ordinal desc) = ${most} as is_last
      from ${POSTS_OF_SOURCE} p
      where (p.created_at, p.ordinal) < (source.created_at, source.ordinal) and p.created_at >= ${horizon}
        and p.visibility <> 'Group' and ${canSeePost(viewer, 'p')} and ${isWantedInFeed(viewer, 'p')}
      order by p.created_at desc, p.ordinal desc limit ${most}) post`;
}

const STEPS_BACK = raw(`(values
  (null::interval, interval '1 hour'), ('1 hour', '6 hours'), ('6 hours', '1 day'), ('1 day', '4 days'),
  ('4 days', '16 days'), ('16 days', '90 days'), ('90 days', '1 year'), ('1 year', '1000 years'))`);

/**
 * The next visible posts of all the viewer's groups, in the columns of `nextPosts`. It looks back in widening
 * steps, each sorted from a narrow index, so that the audience rule judges only as many as are wanted.
 */
function nextGroupPosts(viewer: Viewer, [beforeMs, beforeOrdinal]: Moment, horizon: Sql, most: Sql): Sql {
  const before = sql`${new Date(beforeMs)}::timestamptz`;
  const start = sql`least(${before}, ${viewer.now})`;
  return sql`
    with own as materialized (
      select group_id from memberships where member_id = ${viewer.id} and status = 'Member'
        and group_id not in (select id from groups where hidden))
    select p.author_id, ${closenessTo(viewer, raw('p.author_id'))}, p.id, p.created_at, p.ordinal, p.engagement, p.view_count, false
    from (
      select in_step.post_id from (
        select ${start} - older as after, coalesce(${start} - newer, ${before}) as until from ${STEPS_BACK} step(newer, older) offset 0
      ) step, lateral (
        select placed.* from own, lateral (
          select post_id, created_at, ordinal from group_posts gp
          where gp.group_id = own.group_id and created_at > step.after and created_at <= step.until and created_at >= ${horizon}
            and (created_at, ordinal) < (${before}, ${beforeOrdinal}::bigint) and not ${awaitsApproval('gp')} offset 0) placed
        order by created_at desc, ordinal desc) in_step
      where step.until >= ${horizon} offset 0
    ) newest, lateral (
      select p.id, p.author_id, p.created_at, p.ordinal, p.view_count, ${ENGAGEMENT} as engagement from posts p
      where p.id = newest.post_id and ${canSeePost(viewer, 'p', { isInReadGroup: true })} and ${isWantedInFeed(viewer, 'p')} offset 0) p
    limit ${most}`;
}

const allOf = (...rounds: string[]): Sql =>
  sql`(${join(
    rounds.map((name) => raw(`table ${name}`)),
    ' union all ',
  )})`;

/**
 * Visible posts of the viewer's sources and groups, newest first, from just before a moment.
 *
 * It is a merge in three rounds, so that it reads little more than it gives. Each source first gives an even
 * share. No post can matter that is older than the last one wanted of those, so only the sources whose share
 * ended after that horizon are asked for more.
 */
export function findCandidates(
  view: View,
  [beforeMs, beforeOrdinal]: Moment,
  offset: number,
  limit: number,
): Promise<Candidates> {
  const viewer = viewerOf(view);
  const wanted = sql`${offset + limit + 1}::bigint`;
  const share = sql`(select posts from share)`;
  const horizonOf = (found: Sql): Sql => sql`
    select coalesce((select created_at from ${found} found order by 1 desc offset ${wanted} - 1 limit 1), '-infinity') as at`;
  const furtherPosts = (round: string, most: Sql): Sql => {
    const horizon = raw(`(select at from ${round}_horizon)`);
    return nextPosts(
      viewer,
      sql`(select * from ${raw(round)} where is_last and created_at >= ${horizon})`,
      horizon,
      most,
    );
  };
  const isSeen = sql`view_count > 0 and exists (select from post_views where post_id = id and member_id = ${viewer.id} offset 0)`;
  return onlyRow(
    view.db,
    sql`
    with sources as materialized (
      select id as source_id, ${closenessTo(viewer, raw('source.id'))} as closeness,
        ${new Date(beforeMs)}::timestamptz as created_at, ${beforeOrdinal}::bigint as ordinal
      from ${sourcesOf(viewer)} source
    ), share as materialized (select ${wanted} / count(*) + 2 as posts from sources),
    first as materialized (${nextPosts(viewer, raw('sources'), raw("'-infinity'"), share)}),
    first_horizon as materialized (${horizonOf(allOf('first'))}),
    second as materialized (${furtherPosts('first', sql`4 * ${share}`)}),
    second_horizon as materialized (${horizonOf(allOf('first', 'second'))}),
    third as (${furtherPosts('second', wanted)}),
    in_groups as (${nextGroupPosts(viewer, [beforeMs, beforeOrdinal], raw('(select at from second_horizon)'), wanted)}),
    newest as materialized (
      select * from ${allOf('first', 'second', 'third', 'in_groups')} found
      order by created_at desc, ordinal desc offset ${offset} limit ${limit + 1})
    select count(*), (select count(*) from newest) > ${limit} as "hasOlder",
      '[' || coalesce(string_agg('["' || id::text || '",' || (date_part('epoch', created_at) * 1000)::bigint::text || ','
        || ordinal::text || ',' || closeness || ',' || engagement::text || ',' || (${isSeen})::text || ']', ','), '') || ']' as list
    from (select * from newest limit ${limit}) chosen`,
  );
}
