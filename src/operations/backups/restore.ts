import { buffer } from 'node:stream/consumers';
import * as Log from '../../domain/log.ts';
import type { PortableRecord } from '../../eventstore/import.ts';
import { type EventStore, type Position, START } from '../../eventstore/store.ts';
import { systemClock } from '../../platform/clock.ts';
import { type Database, DURABLE_SCHEMA, READ_SCHEMA, raw, sql } from '../../platform/postgres/database.ts';
import { dropJobs, restoreJobs, type SavedJob } from '../../platform/queue/records.ts';
import { type CheckedBackup, type Entry, linesOf } from './archive-reader.ts';
import { type DurableData, FOLDERS, type ProgressOptions, percentOf, type Summary } from './format.ts';
import { becomeNewInstance, instanceOf, isRestoreUnsettled, readRestores } from './lineage.ts';
import { logLoader, MediaLoader } from './loaders.ts';
import { shiftAfterRestore } from './positions.ts';
import {
  analyze,
  copiedTables,
  emptyTables,
  insertRows,
  type Row,
  setSequences,
  type Table,
} from './tables.ts';
import { requireFitTarget, whileAlone } from './target.ts';

/** Loads one entry of its folder, and says how many items that held. */
type Loaders = Record<(typeof FOLDERS)[number], (entry: Entry, name: string) => Promise<number>>;

const tableNames = ({ manifest }: CheckedBackup): string[] => manifest.tables.map(({ name }) => name);

/** From here until `finish`, the service refuses to start. */
function begin(db: Database, archive: CheckedBackup): Promise<void> {
  return db.transaction(async (tx) => {
    await tx.query(raw(`drop schema if exists ${READ_SCHEMA} cascade`));
    await tx.query(
      raw(`create table if not exists ${DURABLE_SCHEMA}.unfinished_restore (checksum text primary key)`),
    );
    await tx.query(sql`insert into unfinished_restore values (${archive.checksum}) on conflict do nothing`);
    await emptyTables(tx, [...tableNames(archive), 'reactor_checkpoints', 'mirror_status']);
    await tx.query(sql`insert into mirror_status default values`);
    await dropJobs(tx);
    // The first event of a service that was only started makes way for the archive's.
    await tx.query(sql`
      with reset as (update log_head set position = 0 where position = 1 returning position)
      delete from events where exists(select from reset)`);
    await setSequences(tx, archive.summary.sequences);
  });
}

async function load(
  data: DurableData<EventStore>,
  archive: CheckedBackup,
  tables: Table[],
  progressOptions: ProgressOptions,
): Promise<void> {
  const { db, blobs } = data;
  const loadEvents = logLoader(data, progressOptions.signal);
  const media = new MediaLoader(blobs);

  async function withLines<Line>(entry: Entry, use: (lines: Line[]) => Promise<void>): Promise<number> {
    const lines = await linesOf<Line>(entry);
    await use(lines);
    return lines.length;
  }

  async function loadRows(name: string, rows: Row[]): Promise<void> {
    const table = tables.find((each) => each.name === name);
    const archived = archive.manifest.tables.find((each) => each.name === name);
    if (!table || !archived) throw new Error(`The archive's manifest does not list the table ${name}.`);
    await insertRows(db.adHoc, table, archived.columns, rows);
  }

  const loaders: Loaders = {
    jobs: (entry) => withLines<SavedJob>(entry, (jobs) => restoreJobs(db.adHoc, jobs)),
    tables: (entry, name) => withLines<Row>(entry, (rows) => loadRows(name, rows)),
    events: (entry) => withLines<PortableRecord>(entry, loadEvents),
    media: (entry, key) => media.add(key, entry).then(() => 1),
  };
  const loaded = { jobs: 0, tables: 0, events: 0, media: 0 };
  for await (const entry of archive.entries()) {
    progressOptions.signal?.throwIfAborted();
    const [folder, name = ''] = entry.name.split('/');
    const stage = FOLDERS.find((each) => each === folder);
    if (!stage) {
      await buffer(entry.chunks);
      continue;
    }
    loaded[stage] += await loaders[stage](entry, name);
    progressOptions.onProgress?.({ stage, percent: percentOf(loaded[stage], archive.summary.counts[stage]) });
  }
  await media.flush();
}

async function positionOf(store: EventStore, event: Summary['reactors'][string]): Promise<Position> {
  if (!event) return START;
  const records = await store.readStream(event.stream);
  const record = records.find(({ id, stream }) => id === event.eventId || stream === Log.STREAM);
  if (!record) throw new Error(`The restored log lacks the event ${event.eventId}.`);
  return record.position;
}

async function finish({ db, store }: DurableData<EventStore>, archive: CheckedBackup): Promise<void> {
  await analyze(db.adHoc, [...tableNames(archive), 'events']);
  const marker = await store.lastOfStream(Log.STREAM);
  const reactors = Object.entries(archive.summary.reactors);
  const positions = await Promise.all(reactors.map(([, event]) => positionOf(store, event)));
  await db.transaction(async (tx) => {
    await tx.query(sql`
      insert into reactor_checkpoints (name, position)
      select * from unnest(${reactors.map(([name]) => name)}::text[], ${positions}::numeric[])`);
    await tx.query(sql`update vault_identity set log_id = ${marker?.data.logId}`);
    const { manifest, summary } = archive;
    const now = systemClock.now();
    const source = { sourceId: instanceOf(manifest), sourceTime: manifest.createdAt };
    await becomeNewInstance(tx, {
      now,
      ...source,
      positions: shiftAfterRestore(store, summary, now),
      isSettled: false,
    });
    await tx.query(sql`drop table unfinished_restore`);
  });
}

async function isLoaded(db: Database, { manifest }: CheckedBackup): Promise<boolean> {
  const last = (await readRestores(db)).at(-1);
  const isOfThis = last?.sourceId === instanceOf(manifest) && last.sourceTime === manifest.createdAt;
  return isOfThis && (await isRestoreUnsettled(db));
}

/** Fills empty stores from a backup, or goes on with an earlier try. It builds no read models. */
export function restore(
  data: DurableData<EventStore>,
  archive: CheckedBackup,
  progressOptions: ProgressOptions = {},
): Promise<void> {
  return whileAlone(data.db, async () => {
    if (await isLoaded(data.db, archive)) return;
    const tables = await copiedTables(data.db.adHoc);
    await requireFitTarget(data, archive, tables);
    progressOptions.signal?.throwIfAborted();
    await begin(data.db, archive);
    await load(data, archive, tables, progressOptions);
    await finish(data, archive);
  });
}
