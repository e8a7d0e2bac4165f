import { join, raw, type Sql, sql } from '../../platform/postgres/database.ts';
import { canSeePost, type Viewer } from '../audience.ts';
import { awaitsApproval } from '../groups/audience.ts';
import { isWantedInFeed } from '../mutes/audience.ts';
import { sourcesOf } from './sources.ts';

/** The visible posts that are wanted: the first `count` of them, going back from just before a moment. */
export interface Wanted {
  readonly viewer: Viewer;
  readonly beforeTime: Sql;
  readonly beforeOrdinal: Sql;
  readonly count: Sql;
}

const ENGAGEMENT = raw('reaction_count + 2 * comment_count + 3 * share_count');
const COLUMNS = raw('p.id, p.author_id, p.created_at, p.ordinal, p.engagement, p.view_count');
const JUDGED = sql`id, created_at, ordinal, visibility, shared_post_id, hidden, held, revision, approved_revision,
  view_count, ${ENGAGEMENT} as engagement`;

const allOf = (...names: string[]): Sql =>
  sql`(${join(
    names.map((name) => raw(`table ${name}`)),
    ' union all ',
  )})`;

/** No post can matter that is older than the last one wanted of those found so far. */
const horizonOf = (found: Sql, { count }: Wanted): Sql =>
  sql`select coalesce((select created_at from ${found} found order by 1 desc offset ${count} - 1 limit 1), '-infinity') as at`;

const groupsOf = (viewer: Viewer): Sql => sql`
  select group_id from memberships where member_id = ${viewer.id} and status = 'Member'
    and group_id not in (select id from groups where hidden)`;

/** Goes back through the site's posts, but through no more than `most`. It may therefore fall short. */
export function byScan({ viewer, beforeTime, beforeOrdinal, count }: Wanted, most: Sql): Sql {
  const isInOwnGroup = sql`(select exists (${groupsOf(viewer)})) and (
    select gp.group_id in (${groupsOf(viewer)}) and not ${awaitsApproval('gp')} from group_posts gp where gp.post_id = p.id)`;
  return sql`
    select ${COLUMNS} from (
      select author_id, ${JUDGED} from posts where (created_at, ordinal) < (${beforeTime}, ${beforeOrdinal})
      order by created_at desc, ordinal desc limit ${most}) p
    where case when case when p.visibility = 'Group' then ${isInOwnGroup} else p.author_id in ${sourcesOf(viewer)} end
      then ${canSeePost(viewer, 'p', { isInReadGroup: true })} and ${isWantedInFeed(viewer, 'p')} end
    limit ${count}`;
}

/** For each row `source`, its next posts before the moment in that row. `is_last` marks one that more may follow. */
function nextOfEach(viewer: Viewer, sources: Sql, horizon: Sql, most: Sql): Sql {
  // With the author taken from outside, Postgres decides what the audience rule says of them once, not for each post.
  return sql`
    select post.* from ${sources} source, lateral (
      select ${COLUMNS}, row_number() over (order by p.created_at desc, p.ordinal desc rows unbounded preceding) = ${most} as is_last
      from (select source.author_id, ${JUDGED} from posts where posts.author_id = source.author_id) p
      where (p.created_at, p.ordinal) < (source.created_at, source.ordinal) and p.created_at >= ${horizon}
        and p.visibility <> 'Group' and ${canSeePost(viewer, 'p')} and ${isWantedInFeed(viewer, 'p')}
      order by p.created_at desc, p.ordinal desc limit ${most}) post`;
}

/** Each source first gives an even share. Twice, those whose share ended after the horizon are asked for more. */
function ofSources(wanted: Wanted, sourceCount: Sql): Sql {
  const { viewer, beforeTime, beforeOrdinal, count } = wanted;
  const share = sql`(${count} / ${sourceCount} + 2)`;
  const starts = sql`(select id as author_id, ${beforeTime} as created_at, ${beforeOrdinal} as ordinal from ${sourcesOf(viewer)} source)`;
  const further = (round: string, most: Sql): Sql => {
    const horizon = raw(`(select at from ${round}_horizon)`);
    return nextOfEach(
      viewer,
      sql`(select * from ${raw(round)} where is_last and created_at >= ${horizon})`,
      horizon,
      most,
    );
  };
  return sql`
    with first as materialized (${nextOfEach(viewer, starts, raw("'-infinity'"), share)}),
    first_horizon as materialized (${horizonOf(allOf('first'), wanted)}),
    second as materialized (${further('first', sql`4 * ${share}`)}),
    second_horizon as materialized (${horizonOf(allOf('first', 'second'), wanted)}),
    third as (${further('second', count)})
    select ${COLUMNS} from ${allOf('first', 'second', 'third')} p`;
}

const STEPS_BACK = raw(`(values
  (null::interval, interval '1 hour'), ('1 hour', '6 hours'), ('6 hours', '1 day'), ('1 day', '4 days'),
  ('4 days', '16 days'), ('16 days', '90 days'), ('90 days', '1 year'), ('1 year', '1000 years'))`);

/** Looks back in widening steps, each sorted from a narrow index, so that the audience rule judges only as many as are wanted. */
function inGroups({ viewer, beforeTime: before, beforeOrdinal, count }: Wanted, horizon: Sql): Sql {
  const start = sql`least(${before}, ${viewer.now})`;
  return sql`
    with own as materialized (${groupsOf(viewer)})
    select ${COLUMNS} from (
      select in_step.post_id from (
        select ${start} - older as after, coalesce(${start} - newer, ${before}) as until from ${STEPS_BACK} step(newer, older) offset 0
      ) step, lateral (
        select placed.* from own, lateral (
          select post_id, created_at, ordinal from group_posts gp
          where gp.group_id = own.group_id and created_at > step.after and created_at <= step.until and created_at >= ${horizon}
            and (created_at, ordinal) < (${before}, ${beforeOrdinal}) and not ${awaitsApproval('gp')} offset 0) placed
        order by created_at desc, ordinal desc) in_step
      where exists (table own) and step.until >= ${horizon} offset 0
    ) newest, lateral (
      select p.id, p.author_id, p.created_at, p.ordinal, p.view_count, ${ENGAGEMENT} as engagement from posts p
      where p.id = newest.post_id and ${canSeePost(viewer, 'p', { isInReadGroup: true })} and ${isWantedInFeed(viewer, 'p')} offset 0) p
    limit ${count}`;
}

/** Asks each source and each group. Holds the wanted posts, in no order, and perhaps some older ones. */
export function byMerge(wanted: Wanted, sourceCount: Sql): Sql {
  return sql`
    with of_sources as materialized (${ofSources(wanted, sourceCount)}),
    horizon as materialized (${horizonOf(allOf('of_sources'), wanted)})
    table of_sources union all (${inGroups(wanted, raw('(select at from horizon)'))})`;
}
