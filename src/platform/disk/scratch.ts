import { mkdir, mkdtemp, readdir, rm, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { DAY } from '../clock.ts';
import type { Settings } from '../settings.ts';
import { unlessMissing } from './files.ts';

/** Holds files while they arrive and while they are worked on. */
export const scratchFolder = ({ DATA_DIR }: Settings): string => join(DATA_DIR, 'uploads');

/** Removes what a crash has left in a folder: all that has not changed for this long. */
export async function clearAbandoned(folder: string, afterMs: number): Promise<void> {
  for (const name of (await unlessMissing(readdir(folder))) ?? []) {
    const path = join(folder, name);
    const entry = await unlessMissing(stat(path));
    if (entry && Date.now() - entry.mtimeMs > afterMs) await rm(path, { recursive: true, force: true });
  }
}

/** Tidies the folder too, because a scheduled sweep reaches only the node that happens to run it. */
export async function prepareScratch(folder: string): Promise<void> {
  await mkdir(folder, { recursive: true, mode: 0o700 });
  await clearAbandoned(folder, DAY);
}

/** Lends a new folder inside the scratch folder, and removes it afterwards. */
export async function withWorkFolder<Result>(
  settings: Settings,
  work: (folder: string) => Promise<Result>,
): Promise<Result> {
  await prepareScratch(scratchFolder(settings));
  const folder = await mkdtemp(join(scratchFolder(settings), 'work-'));
  return work(folder).finally(() => rm(folder, { recursive: true, force: true }));
}
