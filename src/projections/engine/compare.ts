import { isDeepStrictEqual } from 'node:util';
import { type Queryable, READ_SCHEMA, raw, type Sql, sql } from '../../platform/postgres/database.ts';
import { identifier } from './layout.ts';
import type { Table } from './table.ts';

const EXAMPLES = 10;

type Values = Record<string, unknown>;

export interface RowDifference {
  readonly key: Values;
  /** The columns that differ; the whole row if the other side has none; null if this side has none. */
  readonly live: Values | null;
  readonly replayed: Values | null;
}

export interface TableDifference {
  readonly table: string;
  /** Rows that the log calls for and the live table lacks. */
  readonly missing: number;
  /** Rows of the live table that the log does not call for. */
  readonly unexpected: number;
  readonly changed: number;
  /** The first few, by key. */
  readonly examples: RowDifference[];
}

type Pair = Omit<RowDifference, 'key'>;

const pick = (row: Values | null, columns: readonly string[]): Values =>
  Object.fromEntries(columns.map((column) => [column, row?.[column]]));

function describe({ key }: Table, { live, replayed }: Pair): RowDifference {
  if (!live || !replayed) return { key: pick(live ?? replayed, key), live, replayed };
  const differing = Object.keys({ ...live, ...replayed }).filter(
    (column) => !isDeepStrictEqual(live[column], replayed[column]),
  );
  return { key: pick(live, key), live: pick(live, differing), replayed: pick(replayed, differing) };
}

/** How a live table differs from its namesake in another schema, if it does. */
export async function compare(
  tx: Queryable,
  table: Table,
  schema: string,
): Promise<TableDifference | undefined> {
  const key = raw(table.key.join(', '));
  const rowsIn = (home: string): Sql =>
    sql`(select ${key}, to_jsonb(whole.*) as whole_row from ${identifier(home, table.name)} whole)`;
  const rows = await tx.query<Pair & Omit<TableDifference, 'table' | 'examples'>>(sql`
    select live.whole_row as live, replayed.whole_row as replayed,
      count(*) filter (where live.whole_row is null) over () as missing,
      count(*) filter (where replayed.whole_row is null) over () as unexpected,
      count(*) filter (where live.whole_row <> replayed.whole_row) over () as changed
    from ${rowsIn(READ_SCHEMA)} live full join ${rowsIn(schema)} replayed using (${key})
    where live.whole_row is distinct from replayed.whole_row
    order by ${key} limit ${raw(String(EXAMPLES))}`);
  const [first] = rows;
  if (!first) return undefined;
  const { missing, unexpected, changed } = first;
  return {
    table: table.name,
    missing,
    unexpected,
    changed,
    examples: rows.map((row) => describe(table, row)),
  };
}
