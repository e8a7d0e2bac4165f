import { createReadStream } from 'node:fs';
import { stat } from 'node:fs/promises';
import { Readable } from 'node:stream';
import type { BlobSource } from './store.ts';

/** Holds the last chunk back until the size is proven, so that no store can take a wrong blob for whole. */
async function* exactly(size: number, chunks: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
  let seen = 0;
  let held: Buffer | undefined;
  for await (const chunk of chunks) {
    if (chunk.length === 0) continue;
    seen += chunk.length;
    if (seen > size) break;
    if (held) yield held;
    held = chunk;
  }
  if (seen !== size) throw new Error(`The blob's source does not hold the ${size} bytes that it announced.`);
  if (held) yield held;
}

/** Lends out a source's bytes, as a stream that fails unless it has the announced size. */
export async function withBytesOf(
  source: BlobSource,
  use: (bytes: Readable, size: number) => Promise<void>,
): Promise<void> {
  const { size, stream } =
    'path' in source
      ? { size: (await stat(source.path)).size, stream: createReadStream(source.path) }
      : source;
  // A failure before the first read must not go uncaught. That read reports it.
  stream.on('error', () => {});
  try {
    await use(Readable.from(exactly(size, stream), { objectMode: false }), size);
  } finally {
    stream.destroy();
  }
}
