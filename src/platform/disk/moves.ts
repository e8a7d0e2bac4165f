import { createReadStream, createWriteStream } from 'node:fs';
import { mkdir, open, rename, rm, stat, truncate } from 'node:fs/promises';
import { dirname } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { flushFolder, unlessMissing } from './files.ts';

/** Takes a finished draft to its place. */
export interface Move {
  readonly from: string;
  readonly to: string;
  /** How many bytes of the file that is there stay in front of the draft. None, unless given. */
  readonly kept?: number;
}

export async function sizeOf(path: string): Promise<number> {
  return (await unlessMissing(stat(path)))?.size ?? 0;
}

/** After this, the drafts survive a power cut. */
export async function flushDrafts(moves: readonly Move[]): Promise<void> {
  for (const { from } of moves) {
    const handle = await open(from, 'r+');
    await handle.sync().finally(() => handle.close());
  }
  for (const folder of new Set(moves.map(({ from }) => dirname(from)))) await flushFolder(folder);
}

/** If it is cut short at any point, running it again finishes the work, and doubles nothing. */
export async function carryOut(moves: readonly Move[]): Promise<void> {
  for (const { from, to, kept = 0 } of moves) {
    if (!(await unlessMissing(stat(from)))) continue;
    await mkdir(dirname(to), { recursive: true });
    const length = Math.min(kept, await sizeOf(to));
    if (length === 0) {
      await rename(from, to);
    } else {
      await truncate(to, length);
      await pipeline(createReadStream(from), createWriteStream(to, { flags: 'a', flush: true }));
      await rm(from);
    }
    await flushFolder(dirname(to));
  }
}
