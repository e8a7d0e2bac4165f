import { createWriteStream } from 'node:fs';
import { mkdtemp, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { describeMissing } from '../../platform/blobs/store.ts';
import { prepareScratch } from '../../platform/disk/scratch.ts';
import { Unavailable } from '../../platform/errors.ts';
import type { Settings } from '../../platform/settings.ts';
import type { Services } from '../../services.ts';

/** Holds files while they arrive and while they are worked on. */
export const scratchFolder = ({ DATA_DIR }: Settings): string => join(DATA_DIR, 'uploads');

/** Lends a blob as a local file, in a folder of its own that is removed afterwards. */
export async function withLocalCopy<Result>(
  { blobs, settings }: Services,
  key: string,
  work: (path: string, folder: string) => Promise<Result>,
): Promise<Result> {
  await prepareScratch(scratchFolder(settings));
  const folder = await mkdtemp(join(scratchFolder(settings), 'work-'));
  try {
    const blob = await blobs.read(key);
    // Not final: the file may be whole in a place that this node has yet to be given.
    if (!blob) throw new Unavailable(describeMissing(key));
    const path = join(folder, 'source');
    await pipeline(blob.stream, createWriteStream(path, { mode: 0o600 }));
    return await work(path, folder);
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}
