import { type Queryable, sql } from '../platform/postgres/database.ts';
import { PostgresEventStore } from './postgres.ts';
import { type EventStore, NO_STREAM, type StoredRecord, WrongRevision } from './store.ts';

/** A record out of its store, where its position meant something. */
export type PortableRecord = Omit<StoredRecord, 'position'>;

async function insertInBulk(db: Queryable, records: readonly PortableRecord[]): Promise<void> {
  await db.query(sql`
    with head as (
      update log_head set position = position + ${records.length} where only_row
      returning position - ${records.length} as before)
    insert into events (position, stream, revision, id, type, data, metadata)
    select before + ordinality, stream, revision, id, type, data::json, metadata::json
    from head, unnest(
      ${records.map(({ stream }) => stream)}::text[],
      ${records.map(({ revision }) => revision)}::integer[],
      ${records.map(({ id }) => id)}::uuid[],
      ${records.map(({ type }) => type)}::text[],
      ${records.map(({ data }) => JSON.stringify(data))}::text[],
      ${records.map(({ metadata }) => JSON.stringify(metadata))}::text[]
    ) with ordinality as incoming (stream, revision, id, type, data, metadata)`);
}

/** Neighbours that one command wrote to one stream were one append before, so they fit in one again. */
function asAppends(records: readonly PortableRecord[]): [PortableRecord, ...PortableRecord[]][] {
  const appends: [PortableRecord, ...PortableRecord[]][] = [];
  for (const record of records) {
    const last = appends.at(-1);
    const continues =
      last?.[0].stream === record.stream && last[0].metadata.commandId === record.metadata.commandId;
    if (continues) last.push(record);
    else appends.push([record]);
  }
  return appends;
}

/** Adds another log's records, in their order, to a log that nobody else is writing to. */
export async function importRecords(
  { store, db }: { readonly store: EventStore; readonly db: Queryable },
  records: readonly PortableRecord[],
  signal?: AbortSignal,
): Promise<void> {
  if (store instanceof PostgresEventStore) return insertInBulk(db, records);
  // Appends to different streams have an order only if each waits for the one before.
  for (const append of asAppends(records)) {
    signal?.throwIfAborted();
    const [{ stream, revision }] = append;
    await store.append(stream, revision - 1, append).catch(async (error: unknown) => {
      // Revisions skip where the other log held someone else's events, or had forgotten some.
      const current = (await store.lastOfStream(stream))?.revision ?? NO_STREAM;
      if (!(error instanceof WrongRevision) || current >= revision) throw error;
      await store.append(stream, current, append);
    });
  }
}
