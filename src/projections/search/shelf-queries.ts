import { queryTerms } from '../../domain/search-text.ts';
import { raw, type Sql, sql } from '../../platform/database.ts';
import { areFriends, canSeePost, type View, viewerOf } from '../audience.ts';
import type { Paging, Slice } from '../paging.ts';
import { SHELF_SIZE, type ShelfQuery, withAllTerms } from './lexemes.ts';
import { type ShelvedTable, searchPosts } from './tables.ts';

/** A search ranks and counts no more than this many matches. */
export const MOST_MATCHES = 1000;

const FRIEND_BOOST = raw('2');
/** Has `ts_rank` divide by the logarithm of a text's length. */
const BY_LENGTH = raw('1');

export interface SearchPaging extends Pick<Paging, 'offset' | 'limit'> {
  /** How many matches to rank, for a caller that shows no total and can do with fewer. */
  readonly depth?: number;
}

/** Some shelves, and the query for the row in the core of a `hit` on them, if the viewer may see it. */
export interface Library {
  readonly table: ShelvedTable;
  readonly visibleItem: Sql;
}

/** The revisions must agree, or the words of a private post could find the public one that it has just become. */
export function postLibrary(view: View, columns: Sql = sql`p.author_id`): Library {
  return {
    table: searchPosts,
    visibleItem: sql`
      select ${columns} from posts p
      where p.id = hit.id and p.revision = hit.revision and ${canSeePost(viewerOf(view), 'p')}`,
  };
}

/** The newest visible matches. Each "offset 0" keeps a level apart, so that the limit stops them all early. */
export function newestMatches({ table, visibleItem }: Library, query: ShelfQuery, most: number): Sql {
  const newestShelf = sql`(select serial / ${SHELF_SIZE} from search_serials where name = ${table.name})`;
  return sql`(
    select hit.id, hit.serial, hit.words, shelf.query, item.*
    from (
      select array_to_string(${query}::text[], generate_series(${newestShelf}, 0, -1)::text)::tsquery as query offset 0
    ) shelf,
    lateral (
      select id, serial, revision, words from ${raw(table.name)} where words @@ shelf.query order by serial desc offset 0
    ) hit,
    lateral (${visibleItem} offset 0) item
    limit ${most})`;
}

/** A page of the ids of the texts that hold every word of a query, the most relevant first. */
export async function rankMatches(
  view: View,
  library: Library,
  text: string,
  { offset, limit, depth = MOST_MATCHES }: SearchPaging,
): Promise<Slice<string>> {
  const terms = queryTerms(text);
  if (terms.length === 0) return { items: [], total: 0 };
  const boost = sql`case when ${areFriends(viewerOf(view).id, raw('match.author_id'))} then ${FRIEND_BOOST} else 1 end`;
  return pageOfIds(
    view,
    sql`select id from ${newestMatches(library, withAllTerms(terms), depth)} match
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
  const [page] = await view.db.adHoc.query<Slice<string>>(sql`
    select to_json(ids[${first}:${first + limit - 1}]) as items, cardinality(ids) as total
    from (select array(${ids}) as ids offset 0) list`);
  return page ?? { items: [], total: 0 };
}
