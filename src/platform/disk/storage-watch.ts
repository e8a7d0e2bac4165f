import { statfs } from 'node:fs/promises';
import { type Clock, MINUTE } from '../clock.ts';
import { isStorageFull } from '../errors.ts';

/** One segment of PostgreSQL's write-ahead log. */
const LEAST_FREE_BYTES = 16 * 2 ** 20;
const REMEMBERED_MS = MINUTE;

/** Tells whether there is room to write: by this machine's disk, and by what other stores have lately said. */
export class StorageWatch {
  readonly #folder: string;
  readonly #clock: Clock;
  #lastFullAt = Number.NEGATIVE_INFINITY;

  constructor(folder: string, clock: Clock) {
    this.#folder = folder;
    this.#clock = clock;
  }

  note(error: unknown): void {
    if (isStorageFull(error)) this.#lastFullAt = this.#clock.now().getTime();
  }

  async problems(): Promise<string[]> {
    const disk = await statfs(this.#folder).catch(() => undefined);
    if (disk && disk.bavail * disk.bsize < LEAST_FREE_BYTES) return ['The disk that holds DATA_DIR is full.'];
    const isLatelyFull = this.#clock.now().getTime() - this.#lastFullAt < REMEMBERED_MS;
    return isLatelyFull ? ['Writes are failing: a store is full or read-only.'] : [];
  }
}
