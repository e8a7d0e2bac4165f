import type { Readable } from 'node:stream';

/** A local file, or a stream of exactly `size` bytes. */
export type BlobSource = { readonly path: string } | { readonly stream: Readable; readonly size: number };

/** As in HTTP: from `start` to `end` inclusive, or the `last` so many bytes. What overhangs is left off. */
export type ByteRange = { readonly start: number; readonly end?: number } | { readonly last: number };

export interface BlobContent {
  /** Read it to its end or destroy it: it holds a file or a connection. */
  readonly stream: Readable;
  /** Of the whole blob. */
  readonly size: number;
  /** The stream holds `length` bytes from this offset. */
  readonly start: number;
  readonly length: number;
}

export interface BlobEntry {
  readonly key: string;
  readonly size: number;
  readonly modifiedAt: Date;
}

/** Private storage for bytes. While it is out of reach or full, calls throw `Unavailable`. */
export interface BlobStore {
  /** All or nothing, and durable once it resolves. It replaces what the key held. */
  put(key: string, source: BlobSource): Promise<void>;
  read(key: string, range?: ByteRange): Promise<BlobContent | undefined>;
  /** Leaves no old version. Removing what is not there succeeds. */
  remove(key: string): Promise<void>;
  /**
   * In no particular order. Blobs may be removed along the way. `withRemains` adds those that cannot be read,
   * but of which the store keeps old versions.
   */
  list(options?: { readonly withRemains?: boolean }): AsyncIterable<BlobEntry>;
  stop(): Promise<void>;
}

export class RangeNotSatisfiable extends Error {
  readonly size: number;

  constructor(size: number) {
    super(`The range holds none of the blob's ${size} bytes.`);
    this.size = size;
  }
}

/** For the operator, about a blob that the log says must exist. */
export function describeMissing(key: string): string {
  return (
    `The file ${key} is not in this node's media store. ` +
    'Every node needs the same S3_BUCKET, or else one DATA_DIR/media folder that all share.'
  );
}

// Lower case only, because some disks do not tell the cases apart.
const KEY = /^[a-z0-9][a-z0-9._-]{0,199}$/;

export function isKey(name: string): boolean {
  return KEY.test(name);
}

/** Begins the key of a blob that is no media, and that `list` leaves out. */
export const UNLISTED = '_';

export function checkedKey(key: string): string {
  if (isKey(key.startsWith(UNLISTED) ? key.slice(1) : key)) return key;
  throw new Error(`${JSON.stringify(key)} is not a blob key: use a-z, 0-9, ".", "_" and "-".`);
}

/** The part of a blob of this size that a range asks for. */
export function spanOf(range: ByteRange | undefined, size: number): { start: number; length: number } {
  if (!range) return { start: 0, length: size };
  const start = 'last' in range ? Math.max(0, size - range.last) : range.start;
  const end = 'last' in range ? size - 1 : Math.min(range.end ?? size, size - 1);
  if (start > end) throw new RangeNotSatisfiable(size);
  return { start, length: end - start + 1 };
}
