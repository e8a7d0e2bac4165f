import { z } from 'zod';
import type { ReadableLog } from '../../eventstore/store.ts';
import type { BlobStore } from '../../platform/blobs/store.ts';
import type { Database } from '../../platform/postgres/database.ts';
import type { Vault } from '../../vault/vault.ts';

/** Goes up when a release could no longer read the archive the way that the one before did. */
export const FORMAT_VERSION = 1;

/** An archive is a tar file: the manifest, these folders in this order, the summary, the checksum. */
export const FOLDERS = ['jobs', 'tables', 'events', 'media'] as const;
export const MANIFEST = 'manifest.json';
export const SUMMARY = 'summary.json';
export const CHECKSUM = 'checksum';

export const Restore = z.object({
  /** Of the instance that it made. */
  id: z.string(),
  restoredAt: z.string(),
  /** Which instance's backup it was made from, and as of when. */
  sourceId: z.string(),
  sourceTime: z.string(),
});
export type Restore = z.output<typeof Restore>;

export const Manifest = z.object({
  format: z.literal('kith-backup'),
  version: z.int(),
  createdAt: z.string(),
  logId: z.string(),
  restores: z.array(Restore).default([]),
  /** Tells whether a key is the right one, and nothing about the key. */
  masterKeyProof: z.string(),
  migrations: z.array(z.string()),
  /** A table's rows are arrays of text, in the order of its columns here. */
  tables: z.array(z.object({ name: z.string(), columns: z.array(z.string()) })),
});
export type Manifest = z.output<typeof Manifest>;

export const Summary = z.object({
  /** How many jobs, table rows, events and media files there are. */
  counts: z.record(z.enum(FOLDERS), z.int()),
  /** The last event that each reactor had dealt with. Positions would mean nothing in another store. */
  reactors: z.record(z.string(), z.object({ eventId: z.string(), stream: z.string() }).nullable()),
  sequences: z.record(z.string(), z.string()),
  /** The position of the last event, in the store that it came from. */
  head: z.string().optional(),
  /** The newest version of each type of event in the log. */
  eventVersions: z.record(z.string(), z.int()),
});
export type Summary = z.output<typeof Summary>;

/** All that cannot be rebuilt. */
export interface DurableData<Log = ReadableLog> {
  readonly db: Database;
  readonly store: Log;
  readonly vault: Vault;
  readonly blobs: BlobStore;
}

export interface Progress {
  readonly stage: 'checking' | 'checking media' | (typeof FOLDERS)[number];
  /** Of this stage, from 0 to 100. */
  readonly percent: number;
}

export interface ProgressOptions {
  readonly onProgress?: (progress: Progress) => void;
  readonly signal?: AbortSignal;
}

export const percentOf = (done: number, total: number): number =>
  total > done ? Math.floor((done * 100) / total) : 100;
