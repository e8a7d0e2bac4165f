import type { Identity } from '../../eventstore/identity.ts';
import type { StoredRecord } from '../../eventstore/store.ts';
import type { Queryable } from '../../platform/postgres/database.ts';
import { FORMAT_VERSION, type Manifest, type Summary } from './format.ts';
import { readRestores } from './lineage.ts';
import { appliedMigrations, type Table } from './tables.ts';

export interface Checkpoint {
  readonly name: string;
  readonly position: string;
}

export async function newManifest(
  db: Queryable,
  identity: Identity,
  tables: Table[],
  now: Date,
): Promise<Manifest> {
  return {
    format: 'kith-backup',
    version: FORMAT_VERSION,
    createdAt: now.toISOString(),
    logId: identity.logId,
    restores: await readRestores(db),
    masterKeyProof: identity.masterKeyProof.toString('hex'),
    migrations: await appliedMigrations(db),
    tables: tables.map(({ name, columns }) => ({ name, columns: columns.map((column) => column.name) })),
  };
}

export function emptySummary(): Summary {
  return {
    counts: { jobs: 0, tables: 0, events: 0, media: 0 },
    reactors: {},
    sequences: {},
    eventVersions: {},
  };
}

/** Takes the log's records in order. */
export function summarizeEvents(summary: Summary, records: StoredRecord[], checkpoints: Checkpoint[]): void {
  for (const { name, position } of checkpoints) {
    const reached = BigInt(position);
    const last = records.findLast((record) => record.position <= reached);
    summary.reactors[name] = last
      ? { eventId: last.id, stream: last.stream }
      : (summary.reactors[name] ?? null);
  }
  for (const { type, metadata } of records) {
    summary.eventVersions[type] = Math.max(summary.eventVersions[type] ?? 1, Number(metadata.version ?? 1));
  }
  summary.counts.events += records.length;
  summary.head = records.at(-1)?.position.toString() ?? summary.head;
}
