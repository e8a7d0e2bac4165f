import { Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import * as Log from '../../domain/log.ts';
import { importRecords, type PortableRecord } from '../../eventstore/import.ts';
import type { EventStore } from '../../eventstore/store.ts';
import { type Position, START } from '../../eventstore/store.ts';
import type { BlobStore } from '../../platform/blobs/store.ts';
import { OperatorError } from '../../platform/errors.ts';
import type { Entry } from './archive-reader.ts';
import type { DurableData } from './format.ts';

/** Takes the archive's events, batch by batch, and passes over those that the log has from an earlier try. */
export function logLoader(
  data: DurableData<EventStore>,
  signal?: AbortSignal,
): (records: PortableRecord[]) => Promise<void> {
  let compared: Position | 'all' = START;
  return async (records) => {
    const present = compared === 'all' ? [] : await data.store.readAll(compared, records.length);
    compared = present[records.length - 1]?.position ?? 'all';
    // EventStoreDB cannot take an event back, so a log that was started before keeps its own first one.
    const stranger = present.find(({ id, stream }, index) =>
      stream === Log.STREAM ? records[index]?.stream !== stream : records[index]?.id !== id,
    );
    if (stranger) {
      throw new OperatorError(
        `The log holds the event ${stranger.id}, which is not from this archive. Start again on empty stores.`,
      );
    }
    await importRecords(data, records.slice(present.length), signal);
  };
}

const SMALL_FILE_BYTES = 1024 * 1024;
const FILES_AT_ONCE = 16;

/** Storing a small file is mostly waiting for the disk or for S3, so several are stored side by side. */
export class MediaLoader {
  readonly #blobs: BlobStore;
  readonly #waiting: { key: string; bytes: Buffer }[] = [];

  constructor(blobs: BlobStore) {
    this.#blobs = blobs;
  }

  async add(key: string, { size, chunks }: Entry): Promise<void> {
    if (size > SMALL_FILE_BYTES) return this.#blobs.put(key, { size, stream: Readable.from(chunks) });
    this.#waiting.push({ key, bytes: await buffer(chunks) });
    if (this.#waiting.length === FILES_AT_ONCE) await this.flush();
  }

  async flush(): Promise<void> {
    const puts = this.#waiting
      .splice(0)
      .map(({ key, bytes }) => this.#blobs.put(key, { size: bytes.length, stream: Readable.from([bytes]) }));
    await Promise.all(puts);
  }
}
