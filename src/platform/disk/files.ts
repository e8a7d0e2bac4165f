import { randomBytes } from 'node:crypto';
import { open, rename, rm, writeFile } from 'node:fs/promises';
import { dirname } from 'node:path';
import { errorCode } from '../errors.ts';

export function unlessMissing<Value>(attempt: Promise<Value>): Promise<Value | undefined> {
  return attempt.catch((error: unknown) => {
    if (errorCode(error) === 'ENOENT' || errorCode(error) === 'ENOTDIR') return undefined;
    throw error;
  });
}

/** A file's name survives a power cut only once its folder is flushed. */
export async function flushFolder(folder: string): Promise<void> {
  const handle = await open(folder);
  await handle.sync().finally(() => handle.close());
}

/** After a crash the file is the old one or the new one, whole. Only its owner may read it. */
export async function replaceFile(path: string, contents: string | Buffer): Promise<void> {
  const draft = `${path}.${randomBytes(4).toString('hex')}.partial`;
  try {
    await writeFile(draft, contents, { mode: 0o600, flush: true });
    await rename(draft, path);
  } finally {
    await rm(draft, { force: true });
  }
  await flushFolder(dirname(path));
}
