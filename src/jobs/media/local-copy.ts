import { createWriteStream } from 'node:fs';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { describeMissing } from '../../platform/blobs/store.ts';
import { withWorkFolder } from '../../platform/disk/scratch.ts';
import { Unavailable } from '../../platform/errors.ts';
import type { Services } from '../../services.ts';

/** Lends a blob as a local file, in a folder of its own that is removed afterwards. */
export function withLocalCopy<Result>(
  { blobs, settings }: Services,
  key: string,
  work: (path: string, folder: string) => Promise<Result>,
): Promise<Result> {
  return withWorkFolder(settings, async (folder) => {
    const blob = await blobs.read(key);
    // Not final: the file may be whole in a place that this node has yet to be given.
    if (!blob) throw new Unavailable(describeMissing(key));
    const path = join(folder, 'source');
    await pipeline(blob.stream, createWriteStream(path, { mode: 0o600 }));
    return work(path, folder);
  });
}
