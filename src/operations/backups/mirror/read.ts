import { promisify } from 'node:util';
import { constants, gunzip } from 'node:zlib';
import type { PortableRecord } from '../../../eventstore/import.ts';
import type { BlobEntry } from '../../../platform/blobs/store.ts';
import { errorCode, errorMessage, OperatorError } from '../../../platform/errors.ts';
import { type CheckedBackup, type Entry, linesOf, parseLines } from '../archive-reader.ts';
import { emptySummary, summarizeEvents } from '../describe.ts';
import { type ProgressOptions, percentOf } from '../format.ts';
import { instanceOf } from '../lineage.ts';
import { compressLines, MirrorFolder, type MirrorIndex, type Segment } from './folder.ts';

type MirroredRecord = PortableRecord & { readonly position: string };

const READ_ATTEMPTS = 10;

async function* once(bytes: Buffer): AsyncGenerator<Buffer> {
  yield bytes;
}

const entryOf = (name: string, bytes: Buffer): Entry => ({ name, size: bytes.length, chunks: once(bytes) });

/** All at once, because a running service replaces them. If it does so meanwhile, its next commit is read. */
async function readRows(folder: MirrorFolder): Promise<{ index: MirrorIndex; parts: [string, Buffer][] }> {
  for (let attempt = 1; ; attempt++) {
    const index = await folder.readIndex();
    if (!index) throw new Error('It has no index that this release can read.');
    const chunks = index.manifest.tables.flatMap(({ name }) =>
      Object.values(index.tables[name]?.chunks ?? {}).map((part) => [`tables/${name}`, part] as const),
    );
    try {
      const parts: [string, Buffer][] = [];
      for (const [name, part] of [...index.jobs.map((part) => ['jobs', part] as const), ...chunks])
        parts.push([name, await folder.readPart(part)]);
      return { index, parts };
    } catch (error) {
      if (errorCode(error) !== 'ENOENT' || attempt === READ_ATTEMPTS) throw error;
    }
  }
}

/** What is whole of a segment that ends too early. A command that may have lost some of its events goes entirely. */
async function salvage(bytes: Buffer): Promise<Buffer> {
  const text = await promisify(gunzip)(bytes, { finishFlush: constants.Z_SYNC_FLUSH });
  const records = parseLines<MirroredRecord>(text);
  const last = records.at(-1)?.metadata.commandId;
  return compressLines(
    records.slice(0, records.findLastIndex(({ metadata }) => metadata.commandId !== last) + 1),
  );
}

async function checkMedia(
  { media }: MirrorFolder,
  { onProgress, signal }: ProgressOptions,
): Promise<{ whole: string[]; damaged: string[] }> {
  const files: BlobEntry[] = [];
  for await (const file of media.list()) files.push(file);
  const [whole, damaged]: [string[], string[]] = [[], []];
  for (const [done, file] of files.entries()) {
    signal?.throwIfAborted();
    ((await media.isDamaged(file)) ? damaged : whole).push(file.key);
    onProgress?.({ stage: 'checking media', percent: percentOf(done + 1, files.length) });
  }
  return { whole, damaged };
}

async function check(folder: MirrorFolder, progressOptions: ProgressOptions): Promise<CheckedBackup> {
  const { onProgress, signal } = progressOptions;
  const { index, parts } = await readRows(folder);
  const { manifest, segments, checkpoints } = index;
  const summary = { ...emptySummary(), sequences: index.sequences };
  let isTorn = false;
  async function readSegment(segment: Segment): Promise<Entry> {
    const bytes = (await folder.readPart(segment.name)).subarray(0, segment.bytes);
    if (bytes.length === segment.bytes) return entryOf('events', bytes);
    if (segment !== segments.at(-1)) throw new Error(`${segment.name} ends too early.`);
    isTorn = true;
    return entryOf('events', await salvage(bytes));
  }

  for (const [name, bytes] of parts)
    summary.counts[name === 'jobs' ? 'jobs' : 'tables'] += (await linesOf(entryOf(name, bytes))).length;
  for (const [done, segment] of segments.entries()) {
    signal?.throwIfAborted();
    const lines = await linesOf<MirroredRecord>(await readSegment(segment));
    summarizeEvents(
      summary,
      lines.map((line) => ({ ...line, position: BigInt(line.position) })),
      checkpoints,
    );
    onProgress?.({ stage: 'checking', percent: percentOf(done + 1, segments.length) });
  }
  if (summary.counts.events === 0) throw new Error('It holds no whole event.');
  const { whole, damaged } = await checkMedia(folder, progressOptions);
  summary.counts.media = whole.length;

  async function* entries(): AsyncGenerator<Entry> {
    for (const [name, bytes] of parts) yield entryOf(name, bytes);
    for (const segment of segments) yield await readSegment(segment);
    for (const key of whole) {
      const file = await folder.media.read(key);
      if (file) yield { name: `media/${key}`, ...file };
    }
  }

  async function* laterEvents(): AsyncGenerator<PortableRecord> {
    const latest = await folder.readIndex();
    if (!latest || latest.head === index.head) return;
    for (const { name, bytes } of latest.segments.slice(segments.length - 1))
      yield* await linesOf<PortableRecord>(entryOf(name, (await folder.readPart(name)).subarray(0, bytes)));
  }
  return {
    path: folder.path,
    manifest,
    summary,
    checksum: `mirror of ${instanceOf(manifest)}`,
    entries,
    laterEvents,
    isTorn,
    damaged,
  };
}

/** Reads a mirror through, and gives it in the shape of an archive. */
export function checkMirror(path: string, progressOptions: ProgressOptions = {}): Promise<CheckedBackup> {
  return check(new MirrorFolder(path), progressOptions).catch((error: unknown) => {
    progressOptions.signal?.throwIfAborted();
    throw new OperatorError(`${path} is damaged, and nothing was restored. ${errorMessage(error)}`);
  });
}
