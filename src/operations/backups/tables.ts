import pg from 'pg';
import {
  DURABLE_SCHEMA,
  join,
  onlyRow,
  type Queryable,
  raw,
  type Sql,
  sql,
} from '../../platform/postgres/database.ts';
import { JOB_ID_SEQUENCE } from '../../platform/queue/records.ts';
import type { Manifest } from './format.ts';

export interface Column {
  readonly name: string;
  readonly type: string;
  /** A row cannot be inserted without it. */
  readonly isRequired: boolean;
}

export interface Table {
  readonly name: string;
  readonly columns: readonly Column[];
  readonly refersTo: readonly string[];
}

/** Every value as Postgres writes it in text, which each type reads back exactly. */
export type Row = (string | null)[];

/** The log and the checkpoints travel in a form that fits either store. The rest describes one database. */
const NOT_COPIED = [
  'events',
  'log_head',
  'reactor_checkpoints',
  'media_store',
  'migrations',
  'migrations_lock',
  'unfinished_restore',
  'next_master_key',
  'mirror_status',
  'mirror_changes',
];
const SESSIONS = 'vault_sessions';

const quoted = (name: string): Sql => raw(pg.escapeIdentifier(name));
export const qualified = (table: string): Sql => sql`${quoted(DURABLE_SCHEMA)}.${quoted(table)}`;

function allTables(db: Queryable): Promise<Table[]> {
  return db.query<Table>(sql`
    select relname as name,
      (select json_agg(json_build_object(
          'name', attname,
          'type', format_type(atttypid, atttypmod),
          'isRequired', attnotnull and not atthasdef and attidentity = '') order by attnum)
        from pg_attribute where attrelid = t.oid and attnum > 0 and not attisdropped and attgenerated = ''
      ) as columns,
      array(select other.relname::text from pg_constraint join pg_class other on other.oid = confrelid
        where conrelid = t.oid and confrelid <> t.oid) as "refersTo"
    from pg_class t
    where relnamespace = ${DURABLE_SCHEMA}::text::regnamespace and relkind in ('r', 'p') and not relispartition
    order by relname`);
}

/** Every durable table but sessions and what hangs on them, each after those that it refers to. */
export async function copiedTables(db: Queryable): Promise<Table[]> {
  const tables = new Map((await allTables(db)).map((table) => [table.name, table]));

  /** The table, after all that it refers to, directly or not. */
  function lineage(name: string, seen = new Set<string>()): string[] {
    if (seen.has(name)) return [];
    seen.add(name);
    return [...(tables.get(name)?.refersTo ?? []).flatMap((other) => lineage(other, seen)), name];
  }

  const lineages = [...tables.keys()].map((name) => lineage(name));
  const names = new Set(lineages.filter((each) => !each.includes(SESSIONS)).flat());
  return [...names].filter((name) => !NOT_COPIED.includes(name)).flatMap((name) => tables.get(name) ?? []);
}

export function selectRows({ name, columns }: Table): Sql {
  const values = columns.map((column) => sql`${quoted(column.name)}::text`);
  return sql`select to_json(array[${join(values)}]) as row from ${qualified(name)}`;
}

export async function countRows(db: Queryable, tables: readonly Table[]): Promise<number> {
  const counts = tables.map(({ name }) => sql`(select count(*) from ${qualified(name)})`);
  return (await onlyRow<{ total: number }>(db, sql`select ${join(counts, ' + ')} as total`)).total;
}

/** Columns that the table has gained since `names` were its columns take their defaults. */
export async function insertRows(db: Queryable, table: Table, names: string[], rows: Row[]): Promise<void> {
  const types = new Map(table.columns.map(({ name, type }) => [name, type]));
  const values = names.map((name, index) => raw(`(value ->> ${index})::${types.get(name)}`));
  await db.query(sql`
    insert into ${qualified(table.name)} (${join(names.map(quoted))}) overriding system value
    select ${join(values)} from jsonb_array_elements(${JSON.stringify(rows)})`);
}

export async function emptyTables(db: Queryable, names: readonly string[]): Promise<void> {
  await db.query(sql`truncate ${join(names.map(qualified))} cascade`);
}

export async function analyze(db: Queryable, names: readonly string[]): Promise<void> {
  await db.query(sql`analyze ${join(names.map(qualified))}`);
}

/** Why an archive's rows would not go into these tables, if they would not. */
export function schemaMismatch(archived: Manifest['tables'], tables: readonly Table[]): string | undefined {
  for (const { name, columns } of archived) {
    const table = tables.find((each) => each.name === name);
    if (!table) return `there is no table ${name}`;
    const lost = columns.find((column) => !table.columns.some((each) => each.name === column));
    if (lost) return `there is no column ${name}.${lost}`;
    const unfilled = table.columns.find((column) => column.isRequired && !columns.includes(column.name));
    if (unfilled) return `it has no values for ${name}.${unfilled.name}`;
  }
}

export async function appliedMigrations(db: Queryable): Promise<string[]> {
  const rows = await db.query<{ name: string }>(sql`select name from ${qualified('migrations')} order by id`);
  return rows.map(({ name }) => name);
}

/** Job ids are among them: a job may derive other ids from its own, so none may be used twice. */
export async function readSequences(db: Queryable): Promise<Record<string, string>> {
  const rows = await db.query<{ name: string; value: string }>(sql`
    select name, last_value::text as value from pg_sequences, format('%I.%I', schemaname, sequencename) name
    where last_value is not null and (
      schemaname = ${DURABLE_SCHEMA} and sequencename !~ '^(migrations|mirror_)'
      or name = ${JOB_ID_SEQUENCE})`);
  return Object.fromEntries(rows.map(({ name, value }) => [name, value]));
}

export async function setSequences(db: Queryable, sequences: Record<string, string>): Promise<void> {
  await db.query(sql`select setval(to_regclass(key), value::bigint) from json_each_text(${sequences})`);
}
