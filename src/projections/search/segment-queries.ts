import { queryTerms, stemOf } from '../../domain/search/text.ts';
import { raw, type Sql, sql } from '../../platform/postgres/database.ts';
import { areFriends, canSeePost, type View, viewerOf } from '../audience.ts';
import type { Paging, Slice } from '../paging.ts';
import { SEGMENT_SIZE, type SegmentQuery, withAllTerms } from './lexemes.ts';
import { type SegmentedTable, searchPosts } from './tables.ts';

/** A search ranks and counts no more than this many matches. */
export const MOST_MATCHES = 1000;

const FRIEND_BOOST = raw('2');
/** Has `ts_rank` divide by the logarithm of a text's length. */
const BY_LENGTH = raw('1');

export interface SearchPaging extends Pick<Paging, 'offset' | 'limit'> {
  /** How many matches to rank, for a caller that shows no total and can do with fewer. */
  readonly depth?: number;
}

/** Some segments, and how a `hit` on them leads to the `item` that the audience rule judges. */
export interface SearchIndex {
  readonly table: SegmentedTable;
  /** The version must agree, or the words of a private text could find the public one that it has just become. */
  readonly itemOfHit: Sql;
  readonly isVisible: Sql;
}

/**
 * Fetching each match from the core would double the cost of a search, so the index's own copy is judged.
 * A post that has been altered since it was copied is left out until the index has caught up.
 */
export function postIndex(view: View): SearchIndex {
  const outdated = sql`
    select post_id from altered_posts where ordinal > coalesce((select event_count from checkpoints where name = 'search'), 0)`;
  return {
    table: searchPosts,
    itemOfHit: sql`select hit.id, hit.author_id, hit.visibility, hit.shared_post_id, hit.hidden, hit.held, hit.revision,
      hit.approved_revision, hit.hashtags`,
    isVisible: sql`item.id not in (${outdated}) and ${canSeePost(viewerOf(view), 'item')}`,
  };
}

/**
 * The newest visible matches. Each "offset 0" keeps a level apart, so that the limit stops them all early.
 * The audience rule stands above the joins, where Postgres reads the viewer's friends and blocks once for all rows.
 */
export function newestMatches(
  { table, itemOfHit, isVisible }: SearchIndex,
  query: SegmentQuery,
  most: number,
): Sql {
  const newestSegment = sql`(select serial / ${SEGMENT_SIZE} from search_serials where name = ${table.name})`;
  return sql`(
    select * from (
      select hit.serial, hit.words, segment.query, found.*
      from (
        select array_to_string(${query}::text[], generate_series(${newestSegment}, 0, -1)::text)::tsquery as query offset 0
      ) segment,
      lateral (
        select * from ${raw(table.name)} where words @@ segment.query order by serial desc offset 0
      ) hit,
      lateral (${itemOfHit}) found
      offset 0
    ) item
    where (${isVisible}) is true limit ${most})`;
}

/** Prepared, since planning a search costs more than running most; but a GIN index can only be read as a bitmap. */
export function queryIndex<Row extends object>({ db }: View, statement: Sql): Promise<Row[]> {
  return db.transaction(async (tx) => {
    const [, rows] = await Promise.all([
      tx.query(sql`set local enable_bitmapscan = on`),
      tx.query<Row>(statement),
    ]);
    return rows;
  });
}

/** A page of the ids of the texts that hold every word of a query, the most relevant first. */
export async function rankMatches(
  view: View,
  searchIndex: SearchIndex,
  text: string,
  { offset, limit, depth = MOST_MATCHES }: SearchPaging,
): Promise<Slice<string>> {
  const terms = queryTerms(text).map(stemOf);
  if (terms.length === 0) return { items: [], total: 0 };
  const boost = sql`case when ${areFriends(viewerOf(view).id, raw('match.author_id'))} then ${FRIEND_BOOST} else 1 end`;
  return pageOfIds(
    view,
    sql`select id from ${newestMatches(searchIndex, withAllTerms(terms), depth)} match
      order by ts_rank(words, query, ${BY_LENGTH}) * ${boost} desc, serial desc`,
    { offset, limit },
  );
}

/** Pages and counts a short, ordered list in one pass. */
export async function pageOfIds(
  view: View,
  ids: Sql,
  { offset, limit }: SearchPaging,
): Promise<Slice<string>> {
  const first = Math.min(offset, MOST_MATCHES) + 1;
  const [page] = await queryIndex<Slice<string>>(
    view,
    sql`
    select to_json(ids[${first}:${first + limit - 1}]) as items, cardinality(ids) as total
    from (select array(${ids}) as ids offset 0) list`,
  );
  return page ?? { items: [], total: 0 };
}
