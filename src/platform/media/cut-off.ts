import { type FileHandle, open } from 'node:fs/promises';
import type { MediaType } from './sniff.ts';

const JPEG_START_OF_SCAN = 0xda;
const JPEG_END = Buffer.from([0xff, 0xd9]);
const PNG_END = Buffer.from('\0\0\0\0IEND', 'latin1');
const MP4_CONTENT_BOXES = ['moov', 'mdat'];
// Real files reach their content in far fewer segments. Past this, the decoder decides.
const MAX_STEPS = 1000;

async function bytesAt(file: FileHandle, position: number, length: number): Promise<Buffer> {
  const { buffer, bytesRead } = await file.read(Buffer.alloc(length), 0, length, position);
  return buffer.subarray(0, bytesRead);
}

/** Searches, because phones append things after an image's end: a motion photo's video, for one. */
async function holds(file: FileHandle, marker: Buffer, from: number): Promise<boolean> {
  const window = Buffer.alloc(256 * 1024);
  for (let position = from; ; position += window.length - marker.length) {
    const { bytesRead } = await file.read(window, 0, window.length, position);
    if (window.subarray(0, bytesRead).includes(marker)) return true;
    if (bytesRead < window.length) return false;
  }
}

async function jpegIsCutOff(file: FileHandle): Promise<boolean> {
  // The leading segments are stepped over: a preview inside one has an end marker of its own.
  let position = 2;
  for (let step = 0; step < MAX_STEPS; step++) {
    const segment = await bytesAt(file, position, 4);
    if (segment.length < 4) return true;
    if (segment[0] !== 0xff || segment[1] === JPEG_START_OF_SCAN) break;
    const isPadding = segment[1] === 0xff;
    position += isPadding ? 1 : 2 + segment.readUInt16BE(2);
  }
  return !(await holds(file, JPEG_END, position));
}

async function mp4IsCutOff(file: FileHandle): Promise<boolean> {
  const { size } = await file.stat();
  let position = 0;
  for (let step = 0; step < MAX_STEPS && position + 16 <= size; step++) {
    const box = await bytesAt(file, position, 16);
    const isLong = box.readUInt32BE(0) === 1;
    const length = isLong ? Number(box.readBigUInt64BE(8)) : box.readUInt32BE(0);
    if (length < 8) return false;
    position += length;
    if (position > size) return MP4_CONTENT_BOXES.includes(box.toString('latin1', 4, 8));
  }
  return false;
}

// Reading the header of a GIF or a WebP already shows a cut. A recorded WebM declares no length at all.
const CHECKS: Partial<Record<MediaType['contentType'], (file: FileHandle) => Promise<boolean>>> = {
  'image/jpeg': jpegIsCutOff,
  'image/png': async (file) => !(await holds(file, PNG_END, 0)),
  'video/mp4': mp4IsCutOff,
  'video/quicktime': mp4IsCutOff,
};

/** Whether a file's structure shows that its end is missing. Nothing is decoded. */
export async function isCutOff(path: string, { contentType }: MediaType): Promise<boolean> {
  const check = CHECKS[contentType];
  if (!check) return false;
  const file = await open(path);
  return check(file).finally(() => file.close());
}
