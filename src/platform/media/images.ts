import { access, constants, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { encode as encodeBlurhash } from 'blurhash';
import { fileTypeFromFile } from 'file-type';
import sharp, { type Metadata, type Sharp, type SharpOptions } from 'sharp';
import { errorMessage, Unavailable } from '../errors.ts';
import { IMAGE_SIDE } from '../scorers/image-score.ts';
import { fromAnimatedPng, fromHeic } from './conversions.ts';
import { UnreadableMedia } from './errors.ts';
import type { FfmpegOptions } from './ffmpeg.ts';
import type { ProcessedMedia, Rendition } from './rendition.ts';

export const MAX_IMAGE_PIXELS = 120_000_000;
const DISPLAY_EDGE = 2048;
/** A long screenshot or a panorama keeps this much across, so that it can still be read. */
const DISPLAY_SHORT_EDGE = 1080;
/** The most that WebP can hold. */
const LONGEST_EDGE = 16_383;
export const THUMBNAIL_EDGE = 480;

const SCREENED_FRAMES = 5;
const MAX_FRAMES = 2000;
// Over all frames. The first bounds the time to decode; the second, the time and memory to encode.
const MAX_ANIMATION_PIXELS = 600_000_000;
const DISPLAY_ANIMATION_PIXELS = 50_000_000;
/** It is decoded whole, at four bytes a pixel. The largest that iPhones take have 48 megapixels. */
const MAX_HEIC_PIXELS = 50_000_000;
/** Of a larger image, only the job finds out that it is damaged. */
const DECODED_AT_UPLOAD_PIXELS = 13_000_000;
const TIME_LIMIT_SECONDS = 120;

// sharp's errors carry no codes.
const PASSING_FAULT = /timeout|out of memory|insufficient memory|allocate|too many open|no space|is missing/i;

// Each file is read once, and the cache would hold deleted ones open.
sharp.cache(false);

type Format = 'jpeg' | 'webp';

function explain(cause: unknown): never {
  if (PASSING_FAULT.test(errorMessage(cause))) {
    throw new Unavailable(`An image could not be processed: ${errorMessage(cause)}`, { cause });
  }
  throw new UnreadableMedia('The image is damaged or cut off.', { cause });
}

/** Mere warnings pass: many cameras write slightly irregular files. `inspectImage` limits the pixels. */
function load(path: string, options?: SharpOptions): Sharp {
  const image = sharp(path, { failOn: 'error', limitInputPixels: false, ...options });
  return image.timeout({ seconds: TIME_LIMIT_SECONDS });
}

const megapixels = (pixels: number): string => `${pixels / 1e6} megapixels`;

/** Reads an image's header, and throws `UnreadableMedia` if that is broken or promises too much. */
export async function inspectImage(path: string, maxPixels = MAX_IMAGE_PIXELS): Promise<Metadata> {
  await access(path, constants.R_OK);
  const header = await load(path).metadata().catch(explain);
  const { width, height, pages = 1 } = header;
  const most = isHeic(header) ? Math.min(maxPixels, MAX_HEIC_PIXELS) : maxPixels;
  if (width * height > most) {
    throw new UnreadableMedia(`The image is ${width} by ${height}: the limit is ${megapixels(most)}.`);
  }
  if (pages > MAX_FRAMES || width * height * pages > MAX_ANIMATION_PIXELS) {
    throw new UnreadableMedia(
      `The animation is too long: the limit is ${MAX_FRAMES} frames, ` +
        `and ${megapixels(MAX_ANIMATION_PIXELS)} over all of them.`,
    );
  }
  return header;
}

const isHeic = ({ compression }: Metadata): boolean => compression === 'hevc';
/** The pages of an AVIF are separate pictures, of which one is the primary. */
const isAnimated = ({ pages = 1, format }: Metadata): boolean => pages > 1 && format !== 'heif';

/** Lets the decoder say at once that a photo of ordinary size is cut off. */
export async function requireDecodable(path: string): Promise<void> {
  const { format, width, height } = await load(path).metadata().catch(explain);
  if ((format !== 'jpeg' && format !== 'png') || width * height > DECODED_AT_UPLOAD_PIXELS) return;
  await load(path).resize(8, 8, { fit: 'fill' }).raw().toBuffer().catch(explain);
}

/** One frame, upright. sharp cannot turn an animation, so its stills stay unturned to match. */
function still(path: string, header: Metadata, page = header.pagePrimary ?? 0): Sharp {
  const image = load(path, { page, autoOrient: !isAnimated(header) });
  // Left at 16 bits, a picture with a colour profile would come out in Display P3.
  return header.space === 'rgb16' ? image.pipelineColourspace('srgb') : image;
}

/** Scales to whole pixels, so that a sliver keeps at least one. */
function shrunk(image: Sharp, size: { width: number; height: number }, edge: number): Sharp {
  const scale = Math.min(1, edge / Math.max(size.width, size.height));
  const scaled = (length: number): number => Math.max(1, Math.round(length * scale));
  return image.resize(scaled(size.width), scaled(size.height), { fit: 'fill' });
}

function shrunkStill(path: string, header: Metadata, edge: number): Sharp {
  return shrunk(still(path, header), isAnimated(header) ? header : header.autoOrient, edge);
}

function displayEdge({ width, height }: Metadata): number {
  const readable = (Math.max(width, height) * DISPLAY_SHORT_EDGE) / Math.min(width, height);
  return Math.min(LONGEST_EDGE, Math.max(DISPLAY_EDGE, readable));
}

/** The file itself, if sharp can decode it. */
async function decodable(path: string, folder: string, options: FfmpegOptions): Promise<string> {
  const header = await inspectImage(path);
  if (isHeic(header)) return fromHeic(path, header, folder);
  const isAnimatedPng = header.format === 'png' && (await fileTypeFromFile(path))?.ext === 'apng';
  return isAnimatedPng ? fromAnimatedPng(path, MAX_FRAMES, folder, options) : path;
}

/** A few characters that a client draws as a blur while the picture loads. */
export async function blurhashOf(path: string): Promise<string> {
  const side = 24;
  const pixels = await load(path)
    .resize(side, side, { fit: 'fill' })
    .ensureAlpha()
    .raw()
    .toBuffer()
    .catch(explain);
  return encodeBlurhash(new Uint8ClampedArray(pixels), side, side, 4, 3);
}

/** A long animation gives up size, not frames. */
function shrunkAnimation(path: string, header: Metadata): Sharp {
  const { width, height, pages = 1 } = header;
  const largestEdge =
    Math.max(width, height) * Math.sqrt(DISPLAY_ANIMATION_PIXELS / (width * height * pages));
  return shrunk(load(path, { animated: true }), header, Math.min(DISPLAY_EDGE, Math.floor(largestEdge)));
}

/** sharp converts to sRGB and drops all metadata unless told otherwise. */
async function save(image: Sharp, format: Format, pathWithoutExtension: string): Promise<Rendition> {
  const encoded =
    format === 'jpeg'
      ? image.jpeg({ quality: 84, progressive: true })
      : image.webp({ quality: 84, effort: 2 });
  // Written apart from the encoding, so that a full disk is never taken for a bad image.
  const { data, info } = await encoded.toBuffer({ resolveWithObject: true }).catch(explain);
  const path = `${pathWithoutExtension}.${format}`;
  await writeFile(path, data, { mode: 0o600 });
  return { path, contentType: `image/${format}`, width: info.width, height: info.pageHeight ?? info.height };
}

/** Writes a small still of an image into `folder`. */
export async function makeThumbnail(path: string, folder: string, format: Format): Promise<Rendition> {
  const image = shrunkStill(path, await inspectImage(path), THUMBNAIL_EDGE);
  return save(image, format, join(folder, 'thumbnail'));
}

/**
 * Writes what viewers get into `folder`, which is the caller's to make and remove. A JPEG or HEIC becomes a JPEG; the rest
 * become WebP, which keeps transparency and animation. Only `UnreadableMedia` is final.
 */
export async function processImage(
  original: string,
  folder: string,
  options: FfmpegOptions = { ffmpegPath: 'ffmpeg' },
): Promise<ProcessedMedia> {
  const path = await decodable(original, folder, options);
  const header = await inspectImage(path);
  const format = header.format === 'jpeg' ? 'jpeg' : 'webp';
  const image = isAnimated(header)
    ? shrunkAnimation(path, header)
    : shrunkStill(path, header, displayEdge(header));
  const display = await save(image, format, join(folder, 'display'));
  return { display, thumbnail: await makeThumbnail(display.path, folder, format) };
}

/** RGB bytes as the image scorer takes them, squeezed rather than cropped: one buffer, or up to five across an animation. */
export async function screeningPixels(path: string): Promise<Buffer[]> {
  const header = await inspectImage(path);
  const { pages = 1 } = header;
  const count = Math.min(pages, SCREENED_FRAMES);
  const frames: Buffer[] = [];
  for (let index = 0; index < count; index++) {
    const page = Math.round((index * (pages - 1)) / Math.max(1, count - 1));
    const frame = still(path, header, page)
      // On grey, both light and dark shapes show through transparency.
      .flatten({ background: '#808080' })
      .resize(IMAGE_SIDE, IMAGE_SIDE, { fit: 'fill' });
    frames.push(await frame.raw().toBuffer().catch(explain));
  }
  return frames;
}
