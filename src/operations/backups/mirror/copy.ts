import pMap from 'p-map';
import { readIdentity } from '../../../eventstore/identity.ts';
import { PostgresEventStore } from '../../../eventstore/postgres.ts';
import { scan } from '../../../eventstore/scan.ts';
import { START } from '../../../eventstore/store.ts';
import type { BlobStore } from '../../../platform/blobs/store.ts';
import { onlyRow, sql } from '../../../platform/postgres/database.ts';
import { SELECT_JOBS } from '../../../platform/queue/records.ts';
import { type Checkpoint, newManifest } from '../describe.ts';
import type { DurableData } from '../format.ts';
import { type Snapshot, withSnapshot } from '../snapshot.ts';
import { type Row, readSequences, type Table } from '../tables.ts';
import { type Change, describeStorage, readChanges, selectChunk } from './changes.ts';
import type { MirrorFolder, MirrorIndex } from './folder.ts';

const FILES_AT_ONCE = 4;

export interface Update {
  readonly data: DurableData;
  readonly folder: MirrorFolder;
  readonly tables: Table[];
  /** What the folder holds. Without it, everything is copied. */
  readonly base: MirrorIndex | undefined;
  readonly now: Date;
  readonly signal?: AbortSignal;
}

export interface Copied {
  readonly index: Omit<MirrorIndex, 'token'>;
  readonly changes: Change[];
  /** To be removed after the commit, since the last one may need them. */
  readonly goneMedia: string[];
}

async function copyTable(
  { folder, base, signal }: Update,
  snapshot: Snapshot,
  table: Table,
  changes: readonly Change[],
): Promise<MirrorIndex['tables'][string]> {
  const { storage, chunks: count } = await describeStorage(snapshot, table);
  const known = base?.tables[table.name]?.storage === storage ? base.tables[table.name] : undefined;
  const chunks = { ...known?.chunks };
  const changed = known
    ? new Set(changes.filter((change) => change.table === table.name).map(({ chunk }) => chunk))
    : Array(count).keys();
  for (const chunk of changed) {
    signal?.throwIfAborted();
    const rows = (await snapshot.query<{ row: Row }>(selectChunk(table, chunk))).map(({ row }) => row);
    if (rows.length > 0) chunks[chunk] = await folder.addPart(table.name, rows);
    else delete chunks[chunk];
  }
  return { storage, chunks };
}

async function copyDatabase(update: Update): Promise<Omit<Copied, 'goneMedia'>> {
  const { data, folder, tables, base, now } = update;
  // Keys are stored before the events that need them, so the head must not be later than the snapshot.
  const headElsewhere = data.store instanceof PostgresEventStore ? undefined : await data.store.head();
  return withSnapshot(data.db.url, async (snapshot) => {
    const identity = await readIdentity(snapshot);
    if (!identity) throw new Error('The vault has no identity.');
    const head =
      headElsewhere ??
      (await onlyRow<{ position: number }>(snapshot, sql`select position from log_head`)).position;
    const changes = await readChanges(snapshot);
    const index: Copied['index'] = {
      manifest: await newManifest(snapshot, identity, tables, now),
      head: String(head),
      segments: base?.segments ?? [],
      tables: {},
      jobs: [],
      checkpoints: await snapshot.query<Checkpoint>(sql`select name, position from reactor_checkpoints`),
      sequences: await readSequences(snapshot),
    };
    for (const table of tables) index.tables[table.name] = await copyTable(update, snapshot, table, changes);
    for await (const jobs of snapshot.batches(SELECT_JOBS))
      index.jobs.push(await folder.addPart('jobs', jobs));
    return { index, changes };
  });
}

type Listed = Pick<BlobStore, 'list'>;

async function sizesIn(blobs: Listed): Promise<Map<string, number>> {
  const sizes = new Map<string, number>();
  for await (const { key, size } of blobs.list()) sizes.set(key, size);
  return sizes;
}

async function differingKeys(live: Listed, mirrored: Listed): Promise<string[]> {
  const [wanted, held] = await Promise.all([sizesIn(live), sizesIn(mirrored)]);
  return [...wanted.keys(), ...held.keys()].filter((key) => wanted.get(key) !== held.get(key));
}

/** Gives the keys of files that are no more. */
async function copyMedia(
  { data, folder, base, signal }: Update,
  changes: readonly Change[],
): Promise<string[]> {
  const noted = changes.flatMap(({ mediaKey }) => mediaKey ?? []);
  const keys = new Set(base ? noted : [...noted, ...(await differingKeys(data.blobs, folder.media))]);
  const gone: string[] = [];
  async function copy(key: string): Promise<void> {
    signal?.throwIfAborted();
    const blob = await data.blobs.read(key);
    if (blob) await folder.media.put(key, blob).finally(() => blob.stream.destroy());
    else gone.push(key);
  }
  await pMap(keys, copy, { concurrency: FILES_AT_ONCE, stopOnError: false }).catch(
    (failure: AggregateError) => {
      throw failure.errors[0];
    },
  );
  return gone;
}

/** Writes what has changed since the last commit, and disturbs nothing that it needs. */
export async function copyChanges(update: Update): Promise<Copied> {
  const { data, folder, base, signal } = update;
  const { index, changes } = await copyDatabase(update);
  const goneMedia = await copyMedia(update, changes);
  for await (const records of scan(data.store, base ? BigInt(base.head) : START, BigInt(index.head))) {
    signal?.throwIfAborted();
    const lines = records.map((record) => ({ ...record, position: String(record.position) }));
    index.segments = await folder.appendEvents(index.segments, lines);
  }
  return { index, changes, goneMedia };
}
