import { batched } from '../concurrency/batched.ts';
import { memoize } from '../memoize.ts';
import { type Queryable, raw, type Sql, sql } from './database.ts';

export type Lookup<Key, Row> = (db: Queryable, key: Key) => Promise<Row[]>;

/**
 * A query that is written for one key and run for many: calls made at about the same time travel as
 * one statement. Callers can therefore ask item by item without causing a query per item.
 * Its cost for one key must be small, since each caller waits for the whole batch.
 */
export function lookup<Key extends object, Row extends object>(
  keyTypes: Record<keyof Key, string>,
  select: (asked: Record<keyof Key, Sql>) => Sql,
): Lookup<Key, Row> {
  const fields = Object.entries<string>(keyTypes);
  const columns = raw(fields.map(([name, type]) => `"${name}" ${type}`).join(', '));
  const asked = Object.fromEntries(fields.map(([name]) => [name, raw(`asked."${name}"`)]));
  const selection = select(asked as Record<keyof Key, Sql>);

  async function run(db: Queryable, keys: Key[]): Promise<Row[][]> {
    // "offset 0" keeps the planner from merging the levels: each key is answered on its own, in order.
    const rows = await db.query<Row & { asker: number }>(sql`
      select asked.ordinality::int as asker, found.*
      from rows from (json_to_recordset(${JSON.stringify(keys)}) as (${columns})) with ordinality asked,
      lateral (select * from (${selection}) selection offset 0) found`);
    const answers = keys.map((): Row[] => []);
    for (const { asker, ...row } of rows) answers[asker - 1]?.push(row as Row);
    return answers;
  }

  const batcherFor = memoize((db: Queryable) => batched((keys: Key[]) => run(db, keys)));
  return (db, key) => batcherFor(db)(key);
}

/** A lookup that finds at most one row for a key. */
export function lookupOne<Key extends object, Row extends object>(
  keyTypes: Record<keyof Key, string>,
  select: (asked: Record<keyof Key, Sql>) => Sql,
): (db: Queryable, key: Key) => Promise<Row | undefined> {
  const find = lookup<Key, Row>(keyTypes, select);
  return async (db, key) => (await find(db, key))[0];
}
