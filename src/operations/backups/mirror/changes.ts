import type { BlobStore } from '../../../platform/blobs/store.ts';
import { withConnection } from '../../../platform/postgres/connection.ts';
import {
  type Database,
  DURABLE_SCHEMA,
  onlyRow,
  type Queryable,
  type Sql,
  sql,
} from '../../../platform/postgres/database.ts';
import { qualified, selectRows, type Table } from '../tables.ts';

// Tables are copied in chunks of neighbouring pages. That needs no key, so it fits any table, and a changed
// row costs the same however large its table is.

/** As in `note_mirror_change`. */
const PAGES_PER_CHUNK = 16;
const TRIGGER = 'note_mirror_change';

export interface Change {
  readonly id: number;
  readonly table: string | null;
  readonly chunk: number;
  readonly mediaKey: string | null;
}

async function watchedTables(db: Queryable): Promise<string[]> {
  const rows = await db.query<{ name: string }>(sql`
    select relname as name from pg_trigger join pg_class on pg_class.oid = tgrelid
    where tgname = ${TRIGGER} and relnamespace = ${DURABLE_SCHEMA}::text::regnamespace`);
  return rows.map(({ name }) => name);
}

/** Notes changes to these tables from now on, and to no other. */
export async function watchTables(db: Database, tables: readonly Table[]): Promise<void> {
  const watched = await watchedTables(db.adHoc);
  const wanted = tables.map(({ name }) => name);
  const statements = [
    ...wanted
      .filter((name) => !watched.includes(name))
      .map(
        (name) => `create trigger ${TRIGGER} after insert or update or delete on ${qualified(name).text}
          for each row execute function ${TRIGGER}()`,
      ),
    ...watched
      .filter((name) => !wanted.includes(name))
      .map((name) => `drop trigger ${TRIGGER} on ${qualified(name).text}`),
  ];
  if (statements.length === 0) return;
  await withConnection(db.url, async (client) => {
    // Members' writes would queue behind a long wait for the lock.
    await client.query(`set lock_timeout = '500ms'`);
    for (const statement of statements) await client.query(statement);
  });
}

/** Notes each file after it was stored or removed, and so before any event that depends on that. */
export function watchBlobs(blobs: BlobStore, db: Database): BlobStore {
  async function note(key: string): Promise<void> {
    await db.adHoc.query(
      sql`insert into mirror_changes (media_key) select ${key} from mirror_status where folder is not null`,
    );
  }
  return {
    put: (key, source) => blobs.put(key, source).then(() => note(key)),
    remove: (key) => blobs.remove(key).then(() => note(key)),
    read: (key, range) => blobs.read(key, range),
    list: (options) => blobs.list(options),
    stop: () => blobs.stop(),
  };
}

/** Keeps the notes few while the folder cannot be written. */
export async function mergeChanges(db: Queryable): Promise<void> {
  await db.query(sql`
    delete from mirror_changes where id in (
      select id from (
        select id, row_number() over (partition by table_name, chunk, media_key order by id desc) as rank
        from mirror_changes) ranked
      where rank > 1)`);
}

export function readChanges(db: Queryable): Promise<Change[]> {
  return db.query<Change>(
    sql`select id, table_name as table, chunk, media_key as "mediaKey" from mirror_changes`,
  );
}

/** By id, since a change with a lower one may commit later. */
export async function forgetChanges(db: Queryable, changes: readonly Change[]): Promise<void> {
  if (changes.length === 0) return;
  await db.query(sql`delete from mirror_changes where id = any(${changes.map(({ id }) => id)}::bigint[])`);
}

/** `storage` changes whenever rows may have moved or changed unnoted, as by `vacuum full` or a migration. */
export function describeStorage(db: Queryable, table: Table): Promise<{ storage: string; chunks: number }> {
  return onlyRow(
    db,
    sql`select
        concat_ws(' ', pg_relation_filenode(tgrelid), oid, ${table.columns.map(({ name }) => name).join()}::text) as storage,
        pg_relation_size(tgrelid) / current_setting('block_size')::int / ${PAGES_PER_CHUNK} + 1 as chunks
      from pg_trigger where tgname = ${TRIGGER} and tgrelid = ${qualified(table.name).text}::regclass`,
  );
}

export function selectChunk(table: Table, chunk: number): Sql {
  const startOf = (each: number): string => `(${each * PAGES_PER_CHUNK},0)`;
  return sql`${selectRows(table)} where ctid >= ${startOf(chunk)}::tid and ctid < ${startOf(chunk + 1)}::tid`;
}
