import { requireUnique } from '../../domain/unique.ts';
import { withConnection } from '../../platform/postgres/connection.ts';
import type { Database } from '../../platform/postgres/database.ts';
import { ownersOf, type Table } from '../engine/table.ts';
import { allTables } from '../index.ts';

/** The query for each file in a member's export. `$1` is their id. */
function sectionsOf(table: Table): [name: string, query: string][] {
  const order = ['ordinal', 'created_at'].filter((column) => column in table.columns).concat(table.key);
  return ownersOf(table).flatMap(({ column, exported }): [string, string][] => {
    if (!exported) return [];
    const { as, select, join, where = 'true' } = exported;
    const query = `select ${select} from ${table.name} ${join ? `join ${join}` : ''}
      where ${table.name}.${column} = $1 and ${where} order by ${order.map((name) => `${table.name}.${name}`)}`;
    return [[as, query]];
  });
}

const sections = allTables.flatMap(sectionsOf);
export const SECTION_NAMES: readonly string[] = sections.map(([name]) => name);
requireUnique('exported file', SECTION_NAMES);
const SECTIONS = Object.fromEntries(sections);

export type Fields = Record<string, unknown>;
export type ReadSection = (name: string) => AsyncIterable<Fields>;

/** Few, since a row can be a whole blog, and each batch is parsed and written without a pause. */
const ROWS_AT_A_TIME = 10;

const camelCased = (fields: Fields): Fields =>
  Object.fromEntries(
    Object.entries(fields).map(([name, value]) => [
      name.replace(/_(\w)/g, (_, letter: string) => letter.toUpperCase()),
      value,
    ]),
  );

/** Lends a reader of one member's data, one section at a time, on a connection of its own. */
export function withOwnData<Result>(
  db: Database,
  memberId: string,
  work: (read: ReadSection) => Promise<Result>,
): Promise<Result> {
  return withConnection(db.url, (client) =>
    work(async function* (name) {
      // "with hold" outlives its transaction, so that it keeps no lock that a rebuild would wait for.
      await client.query(`declare section cursor with hold for ${SECTIONS[name]}`, [memberId]);
      for (;;) {
        const { rows } = await client.query(`fetch ${ROWS_AT_A_TIME} from section`);
        if (rows.length === 0) break;
        for (const row of rows) yield camelCased(row);
      }
      await client.query('close section');
    }),
  );
}
