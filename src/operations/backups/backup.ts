import { stat } from 'node:fs/promises';
import { checkedIdentity, requireMasterKey } from '../../eventstore/identity.ts';
import { percentScanned, scan } from '../../eventstore/scan.ts';
import { type Position, type ReadableLog, START } from '../../eventstore/store.ts';
import type { BlobStore } from '../../platform/blobs/store.ts';
import { OperatorError } from '../../platform/errors.ts';
import { sql } from '../../platform/postgres/database.ts';
import { SELECT_JOBS } from '../../platform/queue/records.ts';
import { withErasurePaused } from '../../vault/erasure.ts';
import { readKeyring } from '../../vault/master-key.ts';
import { manifestOf } from './archive-reader.ts';
import { type ArchiveWriter, writeArchive } from './archive-writer.ts';
import { type Checkpoint, emptySummary, newManifest, summarizeEvents } from './describe.ts';
import {
  type DurableData,
  MANIFEST,
  type Progress,
  type ProgressOptions,
  percentOf,
  SUMMARY,
  Summary,
} from './format.ts';
import { instanceOf } from './lineage.ts';
import { type Snapshot, withSnapshot } from './snapshot.ts';
import { copiedTables, countRows, type Row, readSequences, selectRows, type Table } from './tables.ts';

export interface BackupReport {
  readonly path: string;
  readonly bytes: number;
  readonly createdAt: string;
  readonly counts: Summary['counts'];
}

/** The archive being filled, and its summary so far. */
interface Copy extends Summary {
  readonly archive: ArchiveWriter;
  report(stage: Progress['stage'], percent: number): void;
}

/** A period that this table shows as claimed must have its job in the queue, or done. */
const goesWithJobs = ({ name }: Table): boolean => name === 'schedule_runs';

async function requireReplaceable(path: string, instanceId: string): Promise<void> {
  const existing = await stat(path).catch(() => undefined);
  if (!existing) return;
  if (!existing.isFile()) throw new OperatorError(`${path} is not a file. Name the file to write.`);
  const manifest = existing.size > 0 ? await manifestOf(path) : undefined;
  if (existing.size === 0 || (manifest && instanceOf(manifest) === instanceId)) return;
  throw new OperatorError(`${path} exists, and is not an earlier backup of this data. Choose another name.`);
}

async function copyJobs({ archive, counts }: Copy, snapshot: Snapshot): Promise<void> {
  for await (const jobs of snapshot.batches(SELECT_JOBS)) {
    await archive.addLines('jobs', jobs);
    counts.jobs += jobs.length;
  }
}

async function copyTable(copy: Copy, snapshot: Snapshot, table: Table, rowsInAll: number): Promise<void> {
  for await (const batch of snapshot.batches<{ row: Row }>(selectRows(table))) {
    const rows = batch.map(({ row }) => row);
    await copy.archive.addLines(`tables/${table.name}`, rows);
    copy.counts.tables += rows.length;
    copy.report('tables', percentOf(copy.counts.tables, rowsInAll));
  }
}

async function copyLog(
  copy: Copy,
  store: ReadableLog,
  head: Position,
  checkpoints: Checkpoint[],
): Promise<void> {
  for await (const records of scan(store, START, head)) {
    const portable = records.map(({ position: _, ...record }) => record);
    await copy.archive.addLines('events', portable);
    summarizeEvents(copy, records, checkpoints);
    copy.report('events', percentScanned(records.at(-1)?.position ?? head, START, head));
  }
}

async function copyMedia({ archive, counts, report }: Copy, blobs: BlobStore): Promise<void> {
  let bytesInAll = 0;
  let bytesCopied = 0;
  for await (const { size } of blobs.list()) bytesInAll += size;
  for await (const { key } of blobs.list()) {
    // An upload that was refused takes its own files away, pause or no pause.
    const blob = await blobs.read(key);
    if (!blob) continue;
    await archive.addBytes(`media/${key}`, blob.size, blob.stream).finally(() => blob.stream.destroy());
    counts.media++;
    bytesCopied += blob.size;
    report('media', percentOf(bytesCopied, bytesInAll));
  }
}

/**
 * The order makes it consistent. Jobs and checkpoints come first, so they are never past the head. Keys and
 * files are stored before the events that need them and none is destroyed meanwhile, so they come after it.
 */
async function copyAll(copy: Copy, { db, store, blobs }: DurableData, tables: Table[]): Promise<void> {
  const rowsInAll = await countRows(db.adHoc, tables);
  const checkpoints = await withSnapshot(db.url, async (snapshot) => {
    await copyJobs(copy, snapshot);
    for (const table of tables.filter(goesWithJobs)) await copyTable(copy, snapshot, table, rowsInAll);
    return snapshot.query<Checkpoint>(sql`select name, position from reactor_checkpoints`);
  });
  const head = await store.head();
  await withSnapshot(db.url, async (snapshot) => {
    for (const table of tables) if (!goesWithJobs(table)) await copyTable(copy, snapshot, table, rowsInAll);
    Object.assign(copy.sequences, await readSequences(snapshot));
  });
  await copyLog(copy, store, head, checkpoints);
  await copyMedia(copy, blobs);
}

async function writeBackup(
  data: DurableData,
  path: string,
  { now, onProgress, signal }: ProgressOptions & { readonly now: Date },
): Promise<BackupReport> {
  const { db, store, vault } = data;
  const identity = await checkedIdentity(store, db);
  if (!identity?.logIsMarked) {
    throw new OperatorError(
      'Kith has never run on this data, so there is nothing to back up. Check DATA_DIR and DATABASE_URL.',
    );
  }
  // An archive is worth little to someone who holds the wrong key, and now is the time to find that out.
  requireMasterKey(vault, identity);
  const tables = await copiedTables(db.adHoc);
  const manifest = await newManifest(db, identity, tables, now);
  await requireReplaceable(path, instanceOf(manifest));

  const report: Copy['report'] = (stage, percent) => onProgress?.({ stage, percent });
  const { counts } = await writeArchive(path, signal, async (archive) => {
    const copy = { ...emptySummary(), archive, report };
    await archive.addJson(MANIFEST, manifest);
    await copyAll(copy, data, tables);
    await archive.addJson(SUMMARY, Summary.parse(copy));
    return copy;
  });
  await db.query(sql`update mirror_status set archived_at = ${now}`);
  return { path, bytes: (await stat(path)).size, createdAt: manifest.createdAt, counts };
}

/** Writes the log, the vault, the queue and the media to one file, while the service goes on. */
export function backUp(
  data: DurableData,
  path: string,
  options: ProgressOptions & { readonly now: Date },
): Promise<BackupReport> {
  return withErasurePaused(data.db, async () => {
    // A rotation takes the same pause, and may just have ended.
    await readKeyring(data.db, data.vault.keyring);
    return writeBackup(data, path, options);
  });
}
