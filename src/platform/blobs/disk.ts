import { createHash, randomUUID } from 'node:crypto';
import { mkdir, open, readdir, rename, rm, stat, writeFile } from 'node:fs/promises';
import { dirname, join, resolve } from 'node:path';
import { HOUR } from '../clock.ts';
import { flushFolder } from '../disk/files.ts';
import { clearAbandoned } from '../disk/scratch.ts';
import { errorCode, Unavailable } from '../errors.ts';
import { withBytesOf } from './source.ts';
import {
  type BlobContent,
  type BlobEntry,
  type BlobSource,
  type BlobStore,
  type ByteRange,
  checkedKey,
  isKey,
  spanOf,
} from './store.ts';

const DISK_TROUBLE = /^(ENOSPC|EDQUOT|EROFS|EIO|EMFILE|ENFILE|ESTALE|EACCES|ENOTDIR)$/;
const SHARD = /^[0-9a-f]{2}$/;

function rethrow(error: unknown): never {
  const code = errorCode(error) ?? '';
  if (DISK_TROUBLE.test(code)) throw new Unavailable(`The media folder failed: ${code}.`, { cause: error });
  throw error;
}

function unlessMissing(error: unknown): undefined {
  return errorCode(error) === 'ENOENT' ? undefined : rethrow(error);
}

async function makeFolder(folder: string): Promise<void> {
  const firstMade = await mkdir(folder, { recursive: true, mode: 0o700 });
  if (!firstMade) return;
  for (let made = folder; made.startsWith(firstMade); made = dirname(made)) await flushFolder(dirname(made));
}

/** Blobs as files that only their owner may read, spread over 256 folders to keep folders small. */
export class DiskBlobStore implements BlobStore {
  readonly #folder: string;
  readonly #drafts: string;

  constructor(options: { readonly folder: string }) {
    this.#folder = resolve(options.folder);
    this.#drafts = join(this.#folder, 'drafts');
  }

  put(key: string, source: BlobSource): Promise<void> {
    return withBytesOf(source, (bytes) => this.#write(this.#pathOf(key), bytes).catch(rethrow));
  }

  async read(key: string, range?: ByteRange): Promise<BlobContent | undefined> {
    const file = await open(this.#pathOf(key)).catch(unlessMissing);
    if (!file) return undefined;
    try {
      const { size } = await file.stat();
      const { start, length } = spanOf(range, size);
      const stream = file.createReadStream({ start, end: start + Math.max(length - 1, 0) });
      return { stream, size, start, length };
    } catch (error) {
      await file.close();
      return rethrow(error);
    }
  }

  async remove(key: string): Promise<void> {
    const path = this.#pathOf(key);
    await rm(path)
      .then(() => flushFolder(dirname(path)))
      .catch(unlessMissing);
  }

  async *list(): AsyncGenerator<BlobEntry> {
    const names = (await readdir(this.#folder).catch(unlessMissing)) ?? [];
    for (const shard of names.filter((name) => SHARD.test(name))) {
      const keys = await readdir(join(this.#folder, shard)).catch(rethrow);
      for (const key of keys.filter(isKey)) {
        const file = await stat(join(this.#folder, shard, key)).catch(unlessMissing);
        if (file) yield { key, size: file.size, modifiedAt: file.mtime };
      }
    }
  }

  async stop(): Promise<void> {}

  #pathOf(key: string): string {
    const shard = createHash('sha256').update(checkedKey(key)).digest('hex').slice(0, 2);
    return join(this.#folder, shard, key);
  }

  async #write(path: string, bytes: AsyncIterable<Buffer>): Promise<void> {
    await makeFolder(this.#drafts);
    await makeFolder(dirname(path));
    // A crash leaves its draft behind, where no listing shows it.
    await clearAbandoned(this.#drafts, HOUR);
    const draft = join(this.#drafts, randomUUID());
    try {
      const file = await open(draft, 'wx', 0o600);
      await writeFile(file, bytes)
        .then(() => file.sync())
        .finally(() => file.close());
      await rename(draft, path);
    } catch (error) {
      await rm(draft, { force: true });
      throw error;
    }
    await flushFolder(dirname(path));
  }
}
