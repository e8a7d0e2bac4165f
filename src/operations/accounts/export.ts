import { once } from 'node:events';
import { Readable, type Writable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import archiver from 'archiver';
import { blobKey } from '../../domain/media.ts';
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

async function* entriesOf({ blobs }: Services, read: ReadSection): AsyncGenerator<Entry> {
  for (const name of SECTION_NAMES)
    yield { name: `${name}.json`, content: Readable.from(asJsonArray(read(name))) };
  for await (const { id, contentType } of read('media')) {
    const blob = contentType ? await blobs.read(blobKey(String(id), 'display')) : undefined;
    if (blob)
      yield { name: `media/${id}.${String(contentType).split('/')[1]}`, content: blob.stream, store: true };
  }
}

/** Streams a zip of everything that a member has made, with one entry open at a time. */
export function exportMember(services: Services, memberId: string, destination: Writable): Promise<void> {
  return withOwnData(services.db, memberId, async (read) => {
    const archive = archiver('zip');
    const sent = pipeline(archive, destination);
    const failed = new AbortController();
    sent.catch((error: unknown) => failed.abort(error));

    for await (const { content, ...entry } of entriesOf(services, read)) {
      archive.append(
        content.on('error', (error) => archive.destroy(error)),
        entry,
      );
      await once(archive, 'entry', { signal: failed.signal }).finally(() => content.destroy());
    }
    await Promise.all([archive.finalize(), sent]);
  });
}
