import { mkdir, readdir, rm, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { DAY } from '../clock.ts';
import { errorCode } from '../errors.ts';

function unlessMissing(error: unknown): undefined {
  if (errorCode(error) !== 'ENOENT') throw error;
}

/** Removes what a crash has left in a folder: all that has not changed for this long. */
export async function clearAbandoned(folder: string, afterMs: number): Promise<void> {
  for (const name of (await readdir(folder).catch(unlessMissing)) ?? []) {
    const path = join(folder, name);
    const entry = await stat(path).catch(unlessMissing);
    if (entry && Date.now() - entry.mtimeMs > afterMs) await rm(path, { recursive: true, force: true });
  }
}

/** Tidies the folder too, because a scheduled sweep reaches only the node that happens to run it. */
export async function prepareScratch(folder: string): Promise<void> {
  await mkdir(folder, { recursive: true, mode: 0o700 });
  await clearAbandoned(folder, DAY);
}
