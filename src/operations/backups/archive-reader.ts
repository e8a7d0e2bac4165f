import { createReadStream } from 'node:fs';
import { stat } from 'node:fs/promises';
import { pipeline } from 'node:stream';
import { buffer, json, text } from 'node:stream/consumers';
import { promisify } from 'node:util';
import { gunzip } from 'node:zlib';
import { extract } from 'tar-stream';
import type { PortableRecord } from '../../eventstore/import.ts';
import { errorMessage, OperatorError } from '../../platform/errors.ts';
import { Checksum } from './checksum.ts';
import {
  CHECKSUM,
  FORMAT_VERSION,
  MANIFEST,
  Manifest,
  type ProgressOptions,
  percentOf,
  SUMMARY,
  Summary,
} from './format.ts';

export interface Entry {
  readonly name: string;
  readonly size: number;
  /** To be read to the end before the next entry is asked for. */
  readonly chunks: AsyncIterable<Buffer>;
}

/** An archive or a mirror that has been read to its end and found whole. */
export interface CheckedBackup {
  readonly path: string;
  readonly manifest: Manifest;
  readonly summary: Summary;
  /** Tells it from other backups, when a restore is taken up again. */
  readonly checksum: string;
  /** A mirror whose last events are cut short. */
  readonly isTorn?: boolean;
  /** The keys of a mirror's media files that do not match their checksums. They are not among the entries. */
  readonly damaged?: readonly string[];
  entries(): AsyncIterable<Entry>;
  /** Those that a mirror has gained since it was read, and some before them. */
  laterEvents?(): AsyncIterable<PortableRecord>;
}

/** The entries before the checksum. Throws after the last unless they add up to it. */
async function* entriesOf(path: string, checksum = new Checksum()): AsyncGenerator<Entry> {
  const tar = extract();
  // A failure of the file destroys `tar`, which throws it below.
  pipeline(createReadStream(path, { highWaterMark: 1024 * 1024 }), tar, () => undefined);
  let stated: string | undefined;
  for await (const entry of tar) {
    const { name, size = 0 } = entry.header;
    const chunks = entry as AsyncIterable<Buffer>;
    if (name === CHECKSUM) stated = await text(chunks);
    else yield { name, size, chunks: checksum.over(name, size, chunks) };
  }
  if (stated === undefined) throw new Error('It ends too early.');
  if (stated !== checksum.soFar) throw new Error('Its contents do not match its checksum.');
}

async function* unchangedEntries(path: string, expected: string): AsyncGenerator<Entry> {
  const checksum = new Checksum();
  yield* entriesOf(path, checksum);
  if (checksum.soFar !== expected) throw new OperatorError(`${path} changed during the restore.`);
}

export function parseLines<Line>(bytes: Buffer): Line[] {
  return bytes
    .toString()
    .split('\n')
    .slice(0, -1)
    .map((line) => JSON.parse(line));
}

export async function linesOf<Line>({ chunks }: Entry): Promise<Line[]> {
  return parseLines(await promisify(gunzip)(await buffer(chunks)));
}

/** Gives nothing for a file that does not begin as a backup does. */
async function firstEntryAsJson(path: string): Promise<unknown> {
  try {
    for await (const { name, chunks } of entriesOf(path)) return name === MANIFEST && (await json(chunks));
  } catch (error) {
    if (error instanceof Error && 'syscall' in error) {
      throw new OperatorError(`Could not read ${path}. ${error.message}`);
    }
  }
}

/** What a file says of itself, unchecked, if it is a backup in a format that this release knows. */
export async function manifestOf(path: string): Promise<Manifest | undefined> {
  const found = await firstEntryAsJson(path);
  const { data: head } = Manifest.pick({ format: true, version: true }).safeParse(found);
  if (head && head.version > FORMAT_VERSION) {
    throw new OperatorError(
      `${path} has backup format ${head.version}, and this release reads up to ${FORMAT_VERSION}. Upgrade Kith.`,
    );
  }
  return Manifest.safeParse(found).data;
}

export async function checkArchive(
  path: string,
  progressOptions: ProgressOptions = {},
): Promise<CheckedBackup> {
  const manifest = await manifestOf(path);
  if (!manifest) throw new OperatorError(`${path} is not a Kith backup, or its beginning is damaged.`);
  const { size } = await stat(path);
  const checksum = new Checksum();
  let summary: unknown;
  let bytesRead = 0;
  try {
    for await (const { name, chunks } of entriesOf(path, checksum)) {
      progressOptions.signal?.throwIfAborted();
      if (name === SUMMARY) summary = await json(chunks);
      else for await (const chunk of chunks) bytesRead += chunk.length;
      progressOptions.onProgress?.({ stage: 'checking', percent: percentOf(bytesRead, size) });
    }
    progressOptions.onProgress?.({ stage: 'checking', percent: 100 });
    const entries = (): AsyncIterable<Entry> => unchangedEntries(path, checksum.soFar);
    return { path, manifest, summary: Summary.parse(summary), checksum: checksum.soFar, entries };
  } catch (error) {
    progressOptions.signal?.throwIfAborted();
    throw new OperatorError(`${path} is damaged, and nothing was restored. ${errorMessage(error)}`);
  }
}
