import { once } from 'node:events';
import { createReadStream, createWriteStream } from 'node:fs';
import { join } from 'node:path';
import type { Readable, Writable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { blobKey } from '../../domain/media.ts';
import { withWorkFolder } from '../../platform/disk/scratch.ts';
import {
  type Fields,
  type ReadSection,
  SECTION_NAMES,
  withOwnData,
} from '../../projections/accounts/export-queries.ts';
import type { Services } from '../../services.ts';

interface Entry {
  readonly name: string;
  readonly content: Readable;
  /** For what is compressed already. */
  readonly store?: boolean;
}

async function* asJsonArray(rows: AsyncIterable<Fields>): AsyncGenerator<string> {
  let separator = '';
  yield '[';
  for await (const row of rows) {
    yield `${separator}\n${JSON.stringify(row)}`;
    separator = ',';
  }
  yield '\n]\n';
}

/** Gives the files of the member's media, by id, with their types. */
async function writeSections(read: ReadSection, folder: string): Promise<Fields[]> {
  for (const name of SECTION_NAMES)
    await pipeline(asJsonArray(read(name)), createWriteStream(join(folder, name), { mode: 0o600 }));
  const media: Fields[] = [];
  for await (const { id, contentType, fileName } of read('media'))
    if (contentType) media.push({ id, contentType, fileName });
  return media;
}

async function* entriesOf({ blobs }: Services, folder: string, media: Fields[]): AsyncGenerator<Entry> {
  for (const name of SECTION_NAMES)
    yield { name: `${name}.json`, content: createReadStream(join(folder, name)) };
  for (const { id, contentType, fileName } of media) {
    const blob = await blobs.read(blobKey(String(id), 'display'));
    const extension = fileName
      ? (/\.(\w+)$/.exec(String(fileName))?.[1] ?? 'bin')
      : String(contentType).split('/')[1];
    if (blob) yield { name: `media/${id}.${extension}`, content: blob.stream, store: true };
  }
}

/** With one entry open at a time. */
async function sendZip(entries: AsyncIterable<Entry>, destination: Writable): Promise<void> {
  const { default: archiver } = await import('archiver');
  const archive = archiver('zip');
  const sent = pipeline(archive, destination);
  const failed = new AbortController();
  sent.catch((error: unknown) => failed.abort(error));

  for await (const { content, ...entry } of entries) {
    archive.append(
      content.on('error', (error) => archive.destroy(error)),
      entry,
    );
    await once(archive, 'entry', { signal: failed.signal }).finally(() => content.destroy());
  }
  await Promise.all([archive.finalize(), sent]);
}

/** Streams a zip of everything that a member has made. The rows go to disk first, so a slow download holds no connection. */
export async function exportMember(
  services: Services,
  memberId: string,
  destination: Writable,
): Promise<void> {
  const { db, settings, turns } = services;
  await withWorkFolder(settings, async (folder) => {
    const media = await turns.exports.take(memberId, () =>
      withOwnData(db, memberId, (read) => writeSections(read, folder)),
    );
    await sendZip(entriesOf(services, folder, media), destination);
  });
}
