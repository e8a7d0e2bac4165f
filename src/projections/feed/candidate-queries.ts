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

// With the author taken from outside, Postgres decides what the audience rule says of them once, not for each post.
const POSTS_OF_SOURCE = raw(`(
  select id, source.source_id as author_id, created_at, ordinal, visibility, shared_post_id, hidden, held, revision,
    approved_revision, view_count, reaction_count + 2 * comment_count + 3 * share_count as engagement
  from posts where posts.author_id = source.source_id)`);

const POSTS_OF_GROUP = sql`(
  select post.*, placed.created_at, placed.ordinal from group_posts placed, lateral (
    select id, author_id, visibility, shared_post_id, hidden, held, revision, approved_revision, view_count,
      reaction_count + 2 * comment_count + 3 * share_count as engagement
    from posts where id = placed.post_id offset 0) post
  where placed.group_id = source.source_id and not ${awaitsApproval('placed')})`;

/** Part of the JSON of a `Candidate`. */
const closenessTo = (viewer: Viewer, authorId: Sql): Sql =>
  sql`'"' || ${tieTo(viewer, authorId)} || '",' || ${interactionsWith(viewer, authorId)}`;

/** For each row `source`, its next visible posts before the moment in that row. `is_last` marks one that more may follow. */
function nextPosts(viewer: Viewer, sources: Sql, horizon: Sql, most: Sql): Sql {
  const next = (posts: Sql, belongs: Sql): Sql => sql`(
    select p.id, p.author_id, p.created_at, p.ordinal, p.engagement, p.view_count,
      row_number() over (order by p.created_at desc, p.ordinal desc rows unbounded preceding) = ${most} as is_last
    from ${posts} p
    where ${belongs} and (p.created_at, p.ordinal) < (source.created_at, source.ordinal) and p.created_at >= ${horizon}
      and ${canSeePost(viewer, 'p')} and ${isWantedInFeed(viewer, 'p')}
    order by p.created_at desc, p.ordinal desc limit ${most})`;
  return sql`
    select source.source_id, source.is_group, source.closeness, post.* from ${sources} source, lateral (
      ${next(POSTS_OF_SOURCE, sql`not source.is_group and p.visibility <> 'Group'`)}
      union all ${next(POSTS_OF_GROUP, sql`source.is_group`)}) post`;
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
  // The JSON is joined as text, so that a source's part of it is made once for all of their posts.
  const closeness = sql`coalesce(closeness, ${closenessTo(viewer, raw('chosen.author_id'))})`;
  const isSeen = sql`view_count > 0 and exists (select from post_views where post_id = id and member_id = ${viewer.id} offset 0)`;
  return onlyRow(
    view.db,
    sql`
    with sources as materialized (
      select *, ${new Date(beforeMs)}::timestamptz as created_at, ${beforeOrdinal}::bigint as ordinal from (
        select id as source_id, false as is_group, ${closenessTo(viewer, raw('source.id'))} as closeness from ${sourcesOf(viewer)} source
        union all select group_id, true, null from memberships where member_id = ${viewer.id} and status = 'Member') each_source
    ), share as materialized (select ${wanted} / count(*) + 2 as posts from sources),
    first as materialized (${nextPosts(viewer, raw('sources'), raw("'-infinity'"), share)}),
    first_horizon as materialized (${horizonOf(allOf('first'))}),
    second as materialized (${furtherPosts('first', sql`4 * ${share}`)}),
    second_horizon as materialized (${horizonOf(allOf('first', 'second'))}),
    third as (${furtherPosts('second', wanted)}),
    newest as materialized (
      select * from ${allOf('first', 'second', 'third')} found
      order by created_at desc, ordinal desc offset ${offset} limit ${limit + 1})
    select count(*), (select count(*) from newest) > ${limit} as "hasOlder",
      '[' || coalesce(string_agg('["' || id::text || '",' || (date_part('epoch', created_at) * 1000)::bigint::text || ','
        || ordinal::text || ',' || ${closeness} || ',' || engagement::text || ',' || (${isSeen})::text || ']', ','), '') || ']' as list
    from (select * from newest limit ${limit}) chosen`,
  );
}
