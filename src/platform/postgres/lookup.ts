import { batched } from '../concurrency/batched.ts';
import { memoize } from '../memoize.ts';
import { type Queryable, raw, repeatable, type Sql, sql } from './database.ts';

/** Starting a statement costs more than answering a key. */
const GATHER_MS = 1;

export interface LookupOptions {
  /** For a key that may take long. It gets a statement of its own, so that nobody waits for it. */
  readonly isCostly?: boolean;
}

export type Lookup<Key, Row> = (db: Queryable, key: Key, options?: LookupOptions) => Promise<Row[]>;

/**
 * A query that is written for one key and run for many: calls made at about the same time travel as
 * one statement. Callers can therefore ask item by item without causing a query per item.
 * Its cost for one key must be small, since each caller waits for the whole batch. Equal keys share their rows.
 */
export function lookup<Key extends object, Row extends object>(
  keyTypes: Record<keyof Key, string>,
  select: (asked: Record<keyof Key, Sql>) => Sql,
): Lookup<Key, Row> {
  const fields = Object.entries<string>(keyTypes);
  const columns = raw(fields.map(([name, type]) => `"${name}" ${type}`).join(', '));
  const asked = Object.fromEntries(fields.map(([name]) => [name, raw(`asked."${name}"`)]));
  // "offset 0" keeps the planner from merging the levels: each key is answered on its own, in order.
  const statementFor = repeatable(sql`
    select asked.ordinality::int as asker, found.*
    from rows from (json_to_recordset(${'the keys'}) as (${columns})) with ordinality asked,
    lateral (select * from (${select(asked as Record<keyof Key, Sql>)}) selection offset 0) found`);

  async function run(db: Queryable, keys: Key[]): Promise<Row[][]> {
    const texts = keys.map((key) => JSON.stringify(key));
    const distinct = [...new Set(texts)];
    const rows = await db.query<Row & { asker?: number }>(statementFor(`[${distinct}]`));
    const answers = distinct.map((): Row[] => []);
    for (const row of rows) {
      answers[(row.asker ?? 0) - 1]?.push(row);
      // As good as gone, at a fraction of the cost of copying the rest.
      row.asker = undefined;
    }
    const answerTo = new Map(distinct.map((text, index) => [text, answers[index]]));
    return texts.map((text) => [...(answerTo.get(text) ?? [])]);
  }

  const batcherFor = memoize((db: Queryable) => batched((keys: Key[]) => run(db, keys), GATHER_MS));
  return (db, key, options) =>
    options?.isCostly ? run(db, [key]).then((answers) => answers.flat()) : batcherFor(db)(key);
}

/** A lookup that finds at most one row for a key. */
export function lookupOne<Key extends object, Row extends object>(
  keyTypes: Record<keyof Key, string>,
  select: (asked: Record<keyof Key, Sql>) => Sql,
): (db: Queryable, key: Key) => Promise<Row | undefined> {
  const find = lookup<Key, Row>(keyTypes, select);
  return async (db, key) => (await find(db, key))[0];
}
