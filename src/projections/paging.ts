import { invalid } from '../domain/refusal.ts';
import { empty, join, onlyRow, type Queryable, raw, type Sql, sql } from '../platform/postgres/database.ts';

/** A place in a list, as whole numbers that only that list understands. */
export type Cursor = readonly number[];

/** The part of a list that is wanted. */
export interface Paging {
  readonly offset: number;
  readonly limit: number;
  readonly sortBy: string;
  readonly sortOrder: 'asc' | 'desc';
  readonly cursor?: Cursor;
  /** A `mark` from an earlier answer: what is wanted is every change since then. */
  readonly changedSince?: number;
}

export interface Slice<Item> {
  readonly items: Item[];
  readonly total: number;
  /** Where the next page starts, for a list that has cursors and more to give. */
  readonly next?: Cursor;
  /** Where the page starts in the list, if a cursor rather than an offset said so. */
  readonly offset?: number;
  /** For a list that can be caught up on: the point in the log from which to ask for changes. */
  readonly mark?: number;
  /** Whether more follow, for a list whose total cannot tell. */
  readonly hasMore?: boolean;
}

export function mapSlice<Item, Mapped>(slice: Slice<Item>, map: (item: Item) => Mapped): Slice<Mapped> {
  return { ...slice, items: slice.items.map((item) => map(item)) };
}

export function requireCursorOfLength(cursor: Cursor | undefined, length: number): void {
  if (cursor && cursor.length !== length) throw invalid('cursor', 'This cursor did not come from this list.');
}

export interface ListQuery {
  readonly select: Sql;
  /** Tables and conditions, ending in a "where" clause. */
  readonly from: Sql;
  /** Together they must tell every two rows apart. For a list with cursors they must be whole numbers. */
  readonly orderBy: readonly Sql[];
  /** For a list that has a cheaper way to its size than counting the rows. */
  readonly total?: Sql;
  /** For a list that can be very long: how far past the start of the page the count goes. */
  readonly mostCounted?: number;
}

/** One page of a list, and the size of the whole. */
export async function slice<Item extends object>(
  db: Queryable,
  { offset, limit, sortOrder, cursor }: Paging,
  { select, from, orderBy, total: knownSize, mostCounted }: ListQuery,
): Promise<Slice<Item>> {
  const countedRows = mostCounted ? sql`(select from ${from} limit ${offset + mostCounted}) counted` : from;
  const size = knownSize ?? sql`(select count(*) from ${countedRows})`;
  requireCursorOfLength(cursor, orderBy.length);
  const beyond = raw(sortOrder === 'asc' ? '>' : '<');
  const pastCursor =
    cursor && sql`and (${join(orderBy)}) ${beyond} (${join(cursor.map((n) => sql`${n}::bigint`))})`;
  const [rows, { total }] = await Promise.all([
    db.query<Item & { place: Cursor }>(sql`
      select ${select}, json_build_array(${join(orderBy)}) as place from ${from} ${pastCursor ?? empty}
      order by ${join(orderBy.map((key) => sql`${key} ${raw(sortOrder)}`))}
      offset ${cursor ? 0 : offset} limit ${limit + 1}`),
    onlyRow<{ total: number }>(db, sql`select ${size} as total`),
  ]);
  const items = rows.slice(0, limit).map(({ place: _, ...item }) => item as Item);
  return { items, total, next: rows.length > limit ? rows[limit - 1]?.place : undefined };
}

/** The ordinal of the last event that the core has applied. */
export const eventsSoFar: Sql = sql`(select event_count from checkpoints where name = 'core')`;

export async function currentMark(db: Queryable): Promise<number> {
  return (await onlyRow<{ mark: number }>(db, sql`select ${eventsSoFar} as mark`)).mark;
}

/** The rows changed after a mark, oldest change first. `changedAt` is the ordinal of a row's last change. */
export async function changesSince<Item extends object>(
  db: Queryable,
  since: number,
  limit: number,
  { select, from, changedAt }: Omit<ListQuery, 'orderBy'> & { readonly changedAt: Sql },
): Promise<Slice<Item>> {
  const mark = await currentMark(db);
  const { items, total, next } = await slice<Item>(
    db,
    { offset: 0, limit, sortBy: 'change', sortOrder: 'asc' },
    {
      select,
      from: sql`${from} and ${changedAt} > ${since} and ${changedAt} <= ${mark}`,
      orderBy: [changedAt],
    },
  );
  return { items, total, mark: next?.[0] ?? mark, hasMore: next !== undefined };
}
