import { createHash, randomBytes } from 'node:crypto';
import { mkdir, open, readdir, readFile, rm, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { gzip } from 'node:zlib';
import { z } from 'zod';
import { flushFolder, replaceFile, unlessMissing } from '../../../platform/disk/files.ts';
import { Manifest } from '../format.ts';
import { MirroredMedia } from './media.ts';

/** Names every part that counts. Writing it is the commit: whatever else is in the folder is left over. */
export const MirrorIndex = z.object({
  manifest: Manifest,
  /** New with each commit. The database has it too, which shows that nobody else has written here. */
  token: z.string(),
  head: z.string(),
  segments: z.array(z.object({ name: z.string(), bytes: z.int() })),
  tables: z.record(z.string(), z.object({ storage: z.string(), chunks: z.record(z.string(), z.string()) })),
  jobs: z.array(z.string()),
  checkpoints: z.array(z.object({ name: z.string(), position: z.string() })),
  sequences: z.record(z.string(), z.string()),
});
export type MirrorIndex = z.output<typeof MirrorIndex>;
export type Segment = MirrorIndex['segments'][number];

export const MIRROR_NAME = /^mirror-[0-9a-f-]{36}$/;
const INDEXES = ['index.json', 'index-copy.json'];
const SEGMENT_BYTES = 1024 * 1024;

export const compressLines = (values: readonly unknown[]): Promise<Buffer> =>
  promisify(gzip)(values.map((value) => `${JSON.stringify(value)}\n`).join(''), { level: 1 });

function partsOf({ segments, tables, jobs }: MirrorIndex): string[] {
  const chunks = Object.values(tables).flatMap((table) => Object.values(table.chunks));
  return [...segments.map(({ name }) => name), ...chunks, ...jobs];
}

/** The files of one instance's mirror. */
export class MirrorFolder {
  readonly path: string;
  readonly media: MirroredMedia;
  readonly #parts: string;

  constructor(path: string) {
    this.path = path;
    this.media = new MirroredMedia(join(path, 'media'));
    this.#parts = join(path, 'parts');
  }

  static of(backupFolder: string, instanceId: string): MirrorFolder {
    return new MirrorFolder(join(backupFolder, `mirror-${instanceId}`));
  }

  async create(): Promise<void> {
    if (await mkdir(this.#parts, { recursive: true, mode: 0o700 })) await flushFolder(join(this.path, '..'));
  }

  async readIndex(): Promise<MirrorIndex | undefined> {
    for (const name of INDEXES) {
      const text = await unlessMissing(readFile(join(this.path, name), 'utf8'));
      try {
        return MirrorIndex.parse(JSON.parse(text ?? ''));
      } catch {}
    }
  }

  readPart(name: string): Promise<Buffer> {
    return readFile(join(this.#parts, name));
  }

  async hasPartsOf(index: MirrorIndex): Promise<boolean> {
    const present = new Set(await unlessMissing(readdir(this.#parts)));
    if (!partsOf(index).every((name) => present.has(name))) return false;
    const last = index.segments.at(-1);
    return !last || (await stat(join(this.#parts, last.name))).size >= last.bytes;
  }

  /** Named by its contents, so it never replaces what the last commit needs. */
  async addPart(kind: string, values: readonly unknown[]): Promise<string> {
    const bytes = await compressLines(values);
    const name = `${kind}-${createHash('sha256').update(bytes).digest('hex').slice(0, 24)}.ndjson.gz`;
    const path = join(this.#parts, name);
    if ((await unlessMissing(stat(path)))?.size !== bytes.length) await replaceFile(path, bytes);
    return name;
  }

  /** Writes over whatever a crash has left after the committed end. Gives the segments as they are now. */
  async appendEvents(segments: readonly Segment[], records: readonly unknown[]): Promise<Segment[]> {
    const bytes = await compressLines(records);
    const last = segments.at(-1);
    if (!last || last.bytes >= SEGMENT_BYTES) {
      const name = `events-${String(segments.length).padStart(8, '0')}-${randomBytes(4).toString('hex')}.ndjson.gz`;
      await replaceFile(join(this.#parts, name), bytes);
      return [...segments, { name, bytes: bytes.length }];
    }
    const file = await open(join(this.#parts, last.name), 'a');
    try {
      await file.truncate(last.bytes);
      await file.appendFile(bytes);
      await file.sync();
    } finally {
      await file.close();
    }
    return [...segments.slice(0, -1), { name: last.name, bytes: last.bytes + bytes.length }];
  }

  async commit(index: MirrorIndex): Promise<void> {
    for (const name of INDEXES) await replaceFile(join(this.path, name), JSON.stringify(index));
  }

  /** This is how an erased key leaves the mirror. */
  async removeAllBut(index: MirrorIndex | undefined): Promise<void> {
    const wanted = new Set(index && partsOf(index));
    for (const name of await readdir(this.#parts)) if (!wanted.has(name)) await rm(join(this.#parts, name));
    for (const name of await readdir(this.path))
      if (name.endsWith('.partial')) await rm(join(this.path, name));
    await rm(join(this.path, 'media', 'drafts'), { recursive: true, force: true });
  }

  /** The index goes last, so that a removal that was cut short is taken up again. */
  async remove(): Promise<void> {
    for (const path of [this.#parts, join(this.path, 'media'), this.path])
      await rm(path, { recursive: true, force: true });
  }
}
