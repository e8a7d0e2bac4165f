import { createHash } from 'node:crypto';
import { Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { DiskBlobStore } from '../../../platform/blobs/disk.ts';
import type { BlobContent, BlobEntry } from '../../../platform/blobs/store.ts';

const CHECKSUM_BYTES = 32;

async function* withChecksum(chunks: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
  const hash = createHash('sha256');
  for await (const chunk of chunks) {
    hash.update(chunk);
    yield chunk;
  }
  yield hash.digest();
}

async function* withoutChecksum({ stream, size }: BlobContent): AsyncGenerator<Buffer> {
  let left = size - CHECKSUM_BYTES;
  for await (const chunk of stream) {
    if (left > 0) yield chunk.subarray(0, left);
    left -= chunk.length;
  }
}

/** A mirror's media. Each file ends with the SHA-256 of the rest, so that the two are replaced in one step. */
export class MirroredMedia {
  readonly #files: DiskBlobStore;

  constructor(folder: string) {
    this.#files = new DiskBlobStore({ folder });
  }

  put(key: string, { stream, size }: BlobContent): Promise<void> {
    return this.#files.put(key, { stream: Readable.from(withChecksum(stream)), size: size + CHECKSUM_BYTES });
  }

  remove(key: string): Promise<void> {
    return this.#files.remove(key);
  }

  async *list(): AsyncGenerator<BlobEntry> {
    for await (const entry of this.#files.list()) yield { ...entry, size: entry.size - CHECKSUM_BYTES };
  }

  /** The chunks must be read, since they hold the file open. */
  async read(key: string): Promise<{ size: number; chunks: AsyncIterable<Buffer> } | undefined> {
    const file = await this.#files.read(key);
    return file && { size: file.size - CHECKSUM_BYTES, chunks: withoutChecksum(file) };
  }

  /** One that has been removed meanwhile is not. */
  async isDamaged({ key, size }: BlobEntry): Promise<boolean> {
    if (size < 0) return true;
    const hash = createHash('sha256');
    for await (const chunk of (await this.read(key))?.chunks ?? []) hash.update(chunk);
    const stated = await this.#files.read(key, { last: CHECKSUM_BYTES });
    return stated !== undefined && !hash.digest().equals(await buffer(stated.stream));
  }
}
