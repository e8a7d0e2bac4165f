import { memoize } from '../../platform/memoize.ts';
import { raw, repeatable, Sql, sql } from '../../platform/postgres/database.ts';
import { counter, type Table } from './table.ts';

export type Operation = 'put' | 'patch' | 'increment' | 'tally' | 'remove';

/** A statement that needs no index but the primary key. */
export class KeyedStatement extends Sql {}

const statementsOf = memoize((_table: Table) => new Map<string, (rows: string) => Sql>());

/** One statement that does the same thing to many rows. `patched` names the columns that a patch sets. */
export function setBased(
  operation: Operation,
  table: Table,
  patched: readonly string[],
  rows: object[],
): Sql {
  const known = statementsOf(table);
  const shape = `${operation} ${patched}`;
  const statementFor =
    known.get(shape) ?? repeatable(new KeyedStatement(compose(operation, table, patched).strings, ['']));
  known.set(shape, statementFor);
  return statementFor(JSON.stringify(rows));
}

function compose(operation: Operation, table: Table, patched: readonly string[]): Sql {
  const { name, columns, key } = table;
  const all = Object.keys(columns);
  const counters = all.filter((column) => columns[column] === counter);
  const list = (names: readonly string[], each = (column: string): string => column): Sql =>
    raw(names.map((column) => each(column)).join(', '));
  const given = (column: string): string =>
    columns[column]?.fallback ? `coalesce(given.${column}, ${columns[column].fallback})` : `given.${column}`;

  const target = raw(name);
  const typed = list(all, (column) => `${column} ${columns[column]?.type}`);
  const source = sql`json_to_recordset(${'the rows'}) as given(${typed})`;
  const sameKey = raw(key.map((column) => `${name}.${column} = given.${column}`).join(' and '));
  const insert = sql`insert into ${target} (${list(all)}) select ${list(all, given)} from ${source}`;
  const insertOr = (assignments: Sql): Sql =>
    sql`${insert} on conflict (${list(key)}) do update set ${assignments}`;
  const update = (assignments: Sql): Sql =>
    sql`update ${target} set ${assignments} from ${source} where ${sameKey}`;

  switch (operation) {
    case 'put':
      return insertOr(list(all, (column) => `${column} = excluded.${column}`));
    case 'tally':
      if (counters.length === 0) return sql`${insert} on conflict do nothing`;
      return insertOr(list(counters, (column) => `${column} = ${name}.${column} + excluded.${column}`));
    case 'patch':
      return update(list(patched, (column) => `${column} = ${given(column)}`));
    case 'increment':
      return update(list(counters, (column) => `${column} = ${name}.${column} + ${given(column)}`));
    case 'remove':
      return sql`delete from ${target} using ${source} where ${sameKey}`;
  }
}
