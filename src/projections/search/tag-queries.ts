import { canonicalTag } from '../../domain/posts/tags.ts';
import { foldTag, rankTags, type TagCount } from '../../domain/search/tags.ts';
import { empty, onlyRow, raw, type Sql, sql } from '../../platform/postgres/database.ts';
import { canSeePost, type View, viewerOf } from '../audience.ts';
import { countsInTrends, type NewcomerRule } from '../moderation/newcomer-queries.ts';
import { type Paging, requireCursorOfLength, type Slice } from '../paging.ts';
import { type FullPost, loadPosts } from '../posts/post-queries.ts';
import { withTagPrefix } from './lexemes.ts';
import { MOST_MATCHES, newestMatches, postIndex, queryIndex, type SearchPaging } from './segment-queries.ts';

/** Of each period, trending reads no more uses of tags than these, the newest. */
const MOST_USES_WEIGHED = 20_000;

/** The rows `t` of `post_tags` whose post `p` the viewer may see, in the order given. */
function visibleUses(view: View, condition: Sql, order: Sql, narrower: Sql = empty): Sql {
  return sql`
    select t.*, p.author_id from (select * from post_tags t where ${condition} order by ${order} offset 0) t,
    lateral (
      select p.author_id from posts p
      where p.id = t.post_id and p.revision = t.revision and ${canSeePost(viewerOf(view), 'p')} ${narrower} offset 0
    ) p`;
}

export function newestUses(view: View, tag: Sql, most: number): Sql {
  return sql`(${visibleUses(view, sql`t.tag = ${tag}`, sql`t.used_at desc, t.ordinal desc`)} limit ${most})`;
}

export interface TagDetails extends TagCount {
  readonly authorsCount: number;
  readonly lastUsedAt: string;
}

export async function findTag(
  view: View,
  spelling: string,
  most = MOST_MATCHES,
): Promise<TagDetails | undefined> {
  const tag = canonicalTag(spelling);
  const counts = await onlyRow<Omit<TagDetails, 'tag'>>(
    view.db,
    sql`select count(*) as "postsCount", count(distinct author_id) as "authorsCount", max(used_at) as "lastUsedAt"
      from ${newestUses(view, sql`${tag}`, most)} uses`,
  );
  return counts.postsCount > 0 ? { tag, ...counts } : undefined;
}

const LAST_TIME_MS = Date.UTC(9999, 0);
const timeAt = (milliseconds = 0): Date => new Date(Math.min(Math.max(milliseconds, 0), LAST_TIME_MS));

/** The total stops at `MOST_MATCHES`; the list goes on. */
export async function listTaggedPosts(
  view: View,
  spelling: string,
  paging: Paging,
): Promise<Slice<FullPost>> {
  const { offset, limit, sortOrder, cursor } = paging;
  requireCursorOfLength(cursor, 2);
  const beyond = raw(sortOrder === 'asc' ? '>' : '<');
  const pastCursor = cursor
    ? sql`and (t.used_at, t.ordinal) ${beyond} (${timeAt(cursor[0])}, ${cursor[1]}::bigint)`
    : empty;
  const uses = visibleUses(
    view,
    sql`t.tag = ${canonicalTag(spelling)} ${pastCursor}`,
    sql`t.used_at ${raw(sortOrder)}, t.ordinal ${raw(sortOrder)}`,
  );
  const [rows, details] = await Promise.all([
    view.db.query<{ post_id: string; used_at: string; ordinal: number }>(
      sql`${uses} offset ${cursor ? 0 : offset} limit ${limit + 1}`,
    ),
    findTag(view, spelling),
  ]);
  const ids = rows.slice(0, limit).map(({ post_id }) => post_id);
  const last = rows.length > limit ? rows[limit - 1] : undefined;
  return {
    items: await loadPosts(view, ids),
    total: details?.postsCount ?? 0,
    next: last && [Date.parse(last.used_at), last.ordinal],
  };
}

/** The tags that begin with a query, counted among the newest visible posts that have any of them. */
export async function findTags(
  view: View,
  query: string,
  { offset, limit, depth = MOST_MATCHES }: SearchPaging,
): Promise<Slice<TagCount>> {
  if (foldTag(query) === '') return { items: [], total: 0 };
  const spellings = await queryIndex<TagCount>(
    view,
    sql`
    select tag, count(*) as "postsCount" from (
      select unnest(hashtags) as tag
      from ${newestMatches(postIndex(view), withTagPrefix(query), depth)} match
    ) uses group by tag`,
  );
  const tags = rankTags(query, spellings);
  // A tag that is typed in full is found even when busier ones that begin like it fill the sample.
  if (!tags.some(({ tag }) => tag === canonicalTag(query))) {
    const exact = await findTag(view, query, depth);
    if (exact) tags.unshift({ tag: exact.tag, postsCount: exact.postsCount });
  }
  const listed = tags.slice(0, MOST_MATCHES);
  return { items: listed.slice(offset, offset + limit), total: listed.length };
}

export interface Trend extends TagCount {
  readonly authorsCount: number;
  readonly previousAuthorsCount: number;
  readonly growth: number;
}

/** Tags that more members have used in the last period than in the one before, in posts that anyone may see. */
export async function listTrends(
  view: View,
  periodMs: number,
  newcomers: NewcomerRule | undefined,
  paging: Paging,
): Promise<Slice<Trend>> {
  const isPublic = sql`and ${canSeePost(viewerOf({ ...view, viewerId: null }), 'p')}
    and ${countsInTrends(raw('p.author_id'), newcomers)}`;
  const periodsAgo = (count: number): Date => new Date(view.now.getTime() - count * periodMs);
  const tally = (during: Sql): Sql => sql`(
    select tag, count(*) as posts, count(distinct author_id) as authors
    from (${visibleUses(view, sql`${during} and not t.imported`, sql`t.used_at desc`, isPublic)} limit ${MOST_USES_WEIGHED}) uses group by tag)`;
  const trends = await view.db.adHoc.query<Trend>(sql`
    select tag, latest.posts as "postsCount", latest.authors as "authorsCount",
      coalesce(earlier.authors, 0) as "previousAuthorsCount", latest.authors - coalesce(earlier.authors, 0) as growth
    from ${tally(sql`t.used_at > ${periodsAgo(1)}`)} latest
    left join ${tally(sql`t.used_at > ${periodsAgo(2)} and t.used_at <= ${periodsAgo(1)}`)} earlier using (tag)
    where latest.authors > coalesce(earlier.authors, 0)
    order by growth desc, "previousAuthorsCount", tag collate "C" limit ${MOST_MATCHES}`);
  return { items: trends.slice(paging.offset, paging.offset + paging.limit), total: trends.length };
}
