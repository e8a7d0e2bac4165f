// Every image under a folder of public samples goes through upload and processing, and must come out right.
// Usage: npx tsx checks/images.ts FOLDER
import assert from 'node:assert/strict';
import { once } from 'node:events';
import { readdir, readFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { basename, dirname, extname, join } from 'node:path';
import sharp from 'sharp';
import { errorMessage } from '../src/platform/errors.ts';
import { MAX_IMAGE_PIXELS, processImage, screeningPixels } from '../src/platform/media/images.ts';
import type { Rendition } from '../src/platform/media/rendition.ts';
import { receiveUpload, type Upload } from '../src/platform/media/uploads.ts';
import { asFile, ffmpegOutput, formOf } from '../test/support/media.ts';
import { cleanUp, scratchFolder } from '../test/support/postgres.ts';

const TYPES: Record<string, string> = {
  '.jpg': 'image/jpeg',
  '.png': 'image/png',
  '.gif': 'image/gif',
  '.webp': 'image/webp',
  '.heic': 'image/heic',
  '.heif': 'image/heic',
};
// What each EXIF orientation among the samples asks for, as an ffmpeg filter.
const TURNS: Record<number, string> = {
  1: 'null',
  3: 'hflip,vflip',
  6: 'transpose=clock',
  8: 'transpose=cclock',
};
// Mean differences from the reference, out of 255. ffmpeg converts CMYK with no press profile.
const TOLERANCE = 8;
const CMYK_TOLERANCE = 30;

/** Sends a file, under a misleading name, through a real request. */
async function uploaded(path: string): Promise<Upload> {
  const limits = { maxFiles: 1, maxFileBytes: 1e8, maxFieldBytes: 0, maxPixels: MAX_IMAGE_PIXELS };
  const inTurn = (inspect: () => Promise<unknown>): Promise<unknown> => inspect();
  const options = { folder: await scratchFolder(), fileFields: ['media'], inTurn, ...limits };
  const body = formOf(['media', await readFile(path)]);
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const sent = fetch(`http://127.0.0.1:${(server.address() as AddressInfo).port}`, { method: 'POST', body });
  const [request, response] = await once(server, 'request');
  return receiveUpload(request, options).finally(async () => {
    response.end();
    await sent;
    server.close();
  });
}

/** A frame as a small grid of RGB values, seen against a background. */
async function grid(path: string, background: string, page = 0): Promise<Buffer> {
  const flat = await sharp(path, { page }).flatten({ background }).png().toBuffer();
  return sharp(flat).resize(8, 8, { fit: 'fill' }).raw().toBuffer();
}

/** Against both black and white, so that lost transparency shows. */
async function assertAlike(
  actual: string,
  expected: string,
  tolerance: number,
  pages = [0, 0],
): Promise<void> {
  for (const background of ['black', 'white']) {
    const [a, b] = [await grid(actual, background, pages[0]), await grid(expected, background, pages[1])];
    const difference = a.reduce((sum, value, index) => sum + Math.abs(value - b[index]), 0) / a.length;
    assert(
      difference <= tolerance,
      `${basename(actual)} differs by ${difference.toFixed(1)} on ${background}`,
    );
  }
}

async function assertClean({ path, width, height, contentType }: Rendition): Promise<void> {
  const found = await sharp(path).metadata();
  assert.deepEqual([found.width, found.height, `image/${found.format}`], [width, height, contentType]);
  assert.deepEqual([found.space, found.depth], ['srgb', 'uchar']);
  assert(!(found.exif || found.xmp || found.iptc || found.icc || found.comments), 'metadata is left');
}

/** The reference comes from ffmpeg, which shares no decoder with sharp. */
async function checkStill(path: string, renditions: Rendition[]): Promise<void> {
  const { orientation = 1, space } = await sharp(path).metadata();
  const turned = ['-noautorotate', '-i', path, '-vf', TURNS[orientation]];
  const reference = await asFile(
    ffmpegOutput(...turned, '-pix_fmt', 'rgba', '-c:v', 'png', '-f', 'image2pipe'),
  );
  const { width, height } = await sharp(reference).metadata();
  assert.deepEqual([renditions[0].width, renditions[0].height], [width, height]);
  for (const rendition of renditions) {
    await assertAlike(rendition.path, reference, space === 'cmyk' ? CMYK_TOLERANCE : TOLERANCE);
  }
}

async function checkAnimation(path: string, display: Rendition): Promise<void> {
  const [before, after] = [await sharp(path).metadata(), await sharp(display.path).metadata()];
  assert.deepEqual(
    [after.pages, after.loop, after.width, after.height],
    [before.pages, before.loop, before.width, before.height],
  );
  // Browsers show a frame of 10 ms or less for 100 ms.
  const asShown = (delays: number[] = []): number[] => delays.map((delay) => (delay <= 10 ? 100 : delay));
  assert.deepEqual(asShown(after.delay), asShown(before.delay));
  for (let page = 0; page < (before.pages ?? 1); page++)
    await assertAlike(display.path, path, TOLERANCE, [page, page]);
}

/** No second decoder is at hand, so only the size, and that there is a picture at all, can be judged. */
async function checkHeic(path: string, display: Rendition): Promise<void> {
  const { width, height } = await sharp(path).metadata();
  assert.deepEqual([display.width, display.height], [width, height]);
  assert((await sharp(display.path).stats()).entropy > 3, 'the picture is blank');
}

async function check(path: string): Promise<void> {
  const [file] = (await uploaded(path)).files;
  assert.equal(file.contentType, TYPES[extname(path)]);
  const { display, thumbnail } = await processImage(file.path, dirname(file.path));
  await assertClean(display);
  await assertClean(thumbnail);
  const { pages = 1 } = await sharp(display.path).metadata();
  if (file.contentType === 'image/heic') await checkHeic(path, display);
  else if (pages === 1) await checkStill(path, [display, thumbnail]);
  else await checkAnimation(path, display);
  const lengths = (await screeningPixels(display.path)).map((frame) => frame.length);
  assert.deepEqual(lengths, Array(Math.min(pages, 5)).fill(224 * 224 * 3));
}

const [folder] = process.argv.slice(2);
assert(folder, 'Usage: npx tsx checks/images.ts FOLDER');
const isImage = (name: string): boolean => extname(name) in TYPES;
const names = (await readdir(folder, { recursive: true })).filter(isImage).sort();
let failed = 0;
for (const name of names) {
  try {
    await check(join(folder, name));
    console.log(`ok      ${name}`);
  } catch (error) {
    failed++;
    console.log(`FAILED  ${name}: ${errorMessage(error)}`);
  }
}
await cleanUp();
console.log(`${names.length - failed} passed, ${failed} failed`);
process.exitCode = failed > 0 || names.length === 0 ? 1 : 0;
