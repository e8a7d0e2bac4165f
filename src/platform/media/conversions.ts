import { once } from 'node:events';
import { writeFile } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { Worker } from 'node:worker_threads';
import sharp, { type Metadata } from 'sharp';
import { UnreadableMedia } from './errors.ts';
import { type FfmpegOptions, ffmpeg, localFile, untrustedInput } from './ffmpeg.ts';

// Two formats that sharp cannot decode are first turned into one that it can.

/** libheif works without a pause and keeps the memory that it has used, so each image gets a thread of its own. */
const DECODE_HEIC = `
  const { parentPort, workerData: { decoder, path, index } } = require('node:worker_threads');
  require(decoder).all({ buffer: require('node:fs').readFileSync(path) })
    .then((images) => images[index].decode())
    .then((image) => parentPort.postMessage(image, [image.data.buffer]));`;

const HEIC_TIME_LIMIT_MS = 120_000;
const LARGEST_JPEG_SEGMENT = 65_000;

/** sharp can convert pixels to a profile, but not label them with one. iPhones use Display P3. */
function withProfile(jpeg: Buffer, profile: Buffer | undefined): Buffer {
  if (!profile || profile.length > LARGEST_JPEG_SEGMENT) return jpeg;
  const head = Buffer.from('\xff\xe2..ICC_PROFILE\0\x01\x01', 'latin1');
  head.writeUInt16BE(head.length - 2 + profile.length, 2);
  return Buffer.concat([jpeg.subarray(0, 2), head, profile, jpeg.subarray(2)]);
}

/** Its primary image, upright. Gives the new file's path. */
export async function fromHeic(path: string, header: Metadata, folder: string): Promise<string> {
  const workerData = {
    decoder: createRequire(import.meta.url).resolve('heic-decode'),
    path,
    index: header.pagePrimary ?? 0,
  };
  const worker = new Worker(DECODE_HEIC, { eval: true, workerData, execArgv: [], stdout: true });
  const [{ data, width, height }] = await once(worker, 'message', {
    signal: AbortSignal.timeout(HEIC_TIME_LIMIT_MS),
  })
    .catch((cause: unknown) =>
      Promise.reject(new UnreadableMedia('The HEIC image is damaged or cut off.', { cause })),
    )
    .finally(() => worker.terminate());
  const pixels = sharp(data, { raw: { width, height, channels: 4 }, limitInputPixels: false });
  const bytes = header.hasAlpha
    ? await pixels.png({ compressionLevel: 1 }).toBuffer()
    : withProfile(await pixels.jpeg({ quality: 98, chromaSubsampling: '4:4:4' }).toBuffer(), header.icc);
  const target = join(folder, 'decoded');
  await writeFile(target, bytes, { mode: 0o600 });
  return target;
}

/** Gives the path of an animated WebP. */
export async function fromAnimatedPng(
  path: string,
  mostFrames: number,
  folder: string,
  options: FfmpegOptions,
): Promise<string> {
  const target = join(folder, 'decoded');
  const fit = "scale=w='min(iw,1024)':h='min(ih,1024)':force_original_aspect_ratio=decrease";
  const encoding = ['-c:v', 'libwebp_anim', '-pix_fmt', 'bgra', '-quality', '95', '-loop', '0', '-f', 'webp'];
  await ffmpeg(
    [
      ...untrustedInput(path),
      '-vf',
      fit,
      '-frames:v',
      String(mostFrames + 1),
      ...encoding,
      localFile(target),
    ],
    options,
  );
  return target;
}
