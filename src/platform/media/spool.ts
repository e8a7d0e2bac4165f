import { createHash } from 'node:crypto';
import { type FileHandle, open } from 'node:fs/promises';
import { inspectImage, requireDecodable } from './images.ts';
import { inspectRecording } from './recordings.ts';
import { type MediaType, SNIFF_BYTES, sniff, unsupported } from './sniff.ts';

export type SpooledFile = MediaType & {
  readonly path: string;
  readonly size: number;
  /** In hex. */
  readonly sha256: string;
};

export interface SpoolOptions {
  /** Of an image, or one frame of it. Processing takes no more than `MAX_IMAGE_PIXELS`. */
  readonly maxPixels: number;
  /** Counting an animation's frames maps its whole file into memory, so uploaders take turns at it. */
  inTurn(inspection: () => Promise<unknown>): Promise<unknown>;
  /** Voice messages and documents too, beside pictures and videos. */
  readonly takesAnyKind?: boolean;
  readonly ffmpegPath?: string;
}

/** The same bytes, with a first chunk long enough to sniff. */
async function* headFirst(chunks: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
  let head: Buffer | undefined = Buffer.alloc(0);
  for await (const chunk of chunks) {
    if (!head) {
      yield chunk;
      continue;
    }
    head = Buffer.concat([head, chunk]);
    if (head.length < SNIFF_BYTES) continue;
    yield head;
    head = undefined;
  }
  if (head?.length) yield head;
}

/**
 * Writes a file to `path` as it arrives; no bytes give no file. It throws `UnreadableMedia` at
 * the first sign of a bad one, and leaves the caller to remove what was written.
 */
export async function spool(
  chunks: AsyncIterable<Buffer>,
  path: string,
  { maxPixels, inTurn, takesAnyKind = false, ffmpegPath = 'ffmpeg' }: SpoolOptions,
): Promise<SpooledFile | undefined> {
  const hash = createHash('sha256');
  let size = 0;
  let type: MediaType | undefined;
  let file: FileHandle | undefined;
  try {
    for await (const chunk of headFirst(chunks)) {
      type ??= await sniff(chunk.subarray(0, SNIFF_BYTES), takesAnyKind);
      file ??= await open(path, 'wx', 0o600);
      await file.appendFile(chunk);
      hash.update(chunk);
      size += chunk.length;
    }
  } finally {
    await file?.close();
  }
  if (!type) return undefined;
  if (type.kind === 'image')
    await inTurn(() => inspectImage(path, maxPixels).then(() => requireDecodable(path)));
  if (type.kind === 'video' || type.kind === 'audio') {
    type = { ...type, kind: await inspectRecording(path, type.contentType, { ffmpegPath }) };
    if (type.kind === 'audio' && !takesAnyKind) throw unsupported('A recording with sound alone is');
  }
  return { ...type, path, size, sha256: hash.digest('hex') };
}
