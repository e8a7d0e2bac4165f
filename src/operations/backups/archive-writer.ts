import { randomBytes } from 'node:crypto';
import { open, rename, rm, writeFile } from 'node:fs/promises';
import { dirname } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { promisify } from 'node:util';
import { gzip } from 'node:zlib';
import { pack } from 'tar-stream';
import { errorMessage, OperatorError } from '../../platform/errors.ts';
import { Checksum } from './checksum.ts';
import { CHECKSUM } from './format.ts';

const OWNER_ONLY = 0o600;

export interface ArchiveWriter {
  addJson(name: string, value: object): Promise<void>;
  /** Adds the next compressed file of JSON lines to a folder. */
  addLines(folder: string, values: readonly unknown[]): Promise<void>;
  addBytes(name: string, size: number, chunks: AsyncIterable<Buffer> | Buffer[]): Promise<void>;
}

function writerOf(tar: ReturnType<typeof pack>, checksum: Checksum, signal?: AbortSignal): ArchiveWriter {
  let parts = 0;
  const addBytes: ArchiveWriter['addBytes'] = async (name, size, chunks) =>
    pipeline(checksum.over(name, size, chunks), tar.entry({ name, size, mode: OWNER_ONLY }), { signal });
  const add = (name: string, bytes: Buffer): Promise<void> => addBytes(name, bytes.length, [bytes]);
  return {
    addBytes,
    addJson: (name, value) => add(name, Buffer.from(`${JSON.stringify(value, null, 2)}\n`)),
    async addLines(folder, values) {
      const lines = values.map((value) => `${JSON.stringify(value)}\n`).join('');
      const name = `${folder}/${String(++parts).padStart(8, '0')}.ndjson.gz`;
      await add(name, await promisify(gzip)(lines, { level: 1 }));
    },
  };
}

/** The file appears, whole and flushed, only once `fill` has succeeded. */
export async function writeArchive<Result>(
  path: string,
  signal: AbortSignal | undefined,
  fill: (archive: ArchiveWriter) => Promise<Result>,
): Promise<Result> {
  const cannotWrite = (error: unknown): never => {
    throw new OperatorError(`Could not write ${path}. ${errorMessage(error)}`);
  };
  const draftPath = `${path}.${randomBytes(4).toString('hex')}.partial`;
  const draft = await open(draftPath, 'wx', OWNER_ONLY).catch(cannotWrite);
  const tar = pack();
  const checksum = new Checksum();

  async function fillAndSeal(): Promise<Result> {
    const result = await fill(writerOf(tar, checksum, signal));
    tar.entry({ name: CHECKSUM, mode: OWNER_ONLY }, checksum.soFar);
    tar.finalize();
    return result;
  }

  const saving = writeFile(draft, tar as AsyncIterable<Buffer>);
  const filling = fillAndSeal().catch((error: unknown) => {
    tar.destroy(error as Error);
    throw error;
  });
  try {
    const [saved, filled] = await Promise.allSettled([saving, filling]);
    signal?.throwIfAborted();
    // Either side's failure brings down the other. A fault of the disk is the cause only if it names a write.
    if (saved.status === 'rejected' && saved.reason?.syscall === 'write') cannotWrite(saved.reason);
    if (filled.status === 'rejected') throw filled.reason;
    await saving;
    await draft.sync().catch(cannotWrite);
    await rename(draftPath, path).catch(cannotWrite);
    const folder = await open(dirname(path));
    await folder.sync().finally(() => folder.close());
    return filled.value;
  } finally {
    await draft.close();
    await rm(draftPath, { force: true });
  }
}
