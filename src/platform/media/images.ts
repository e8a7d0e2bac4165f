import { access, constants, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import sharp, { type Metadata, type Sharp, type SharpOptions } from 'sharp';
import { errorMessage, Unavailable } from '../errors.ts';
import { IMAGE_SIDE } from '../scorers/image-score.ts';
import { UnreadableMedia } from './errors.ts';
import type { ProcessedMedia, Rendition } from './rendition.ts';

export const MAX_IMAGE_PIXELS = 120_000_000;
const DISPLAY_EDGE = 2048;
export const THUMBNAIL_EDGE = 480;

const SCREENED_FRAMES = 5;
const MAX_FRAMES = 2000;
// Over all frames. The first bounds the time to decode; the second, the time and memory to encode.
const MAX_ANIMATION_PIXELS = 600_000_000;
const DISPLAY_ANIMATION_PIXELS = 50_000_000;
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
  if (width * height > maxPixels) {
    throw new UnreadableMedia(`The image is ${width} by ${height}: the limit is ${megapixels(maxPixels)}.`);
  }
  if (pages > MAX_FRAMES || width * height * pages > MAX_ANIMATION_PIXELS) {
    throw new UnreadableMedia(
      `The animation is too long: the limit is ${MAX_FRAMES} frames, ` +
        `and ${megapixels(MAX_ANIMATION_PIXELS)} over all of them.`,
    );
  }
  return header;
}

const isAnimated = ({ pages = 1 }: Metadata): boolean => pages > 1;

/** One frame, upright. sharp cannot turn an animation, so its stills stay unturned to match. */
function still(path: string, header: Metadata, page = 0): Sharp {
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

/** A long animation gives up size, not frames. */
function shrunkAnimation(path: string, header: Metadata): Sharp {
  const { width, height, pages = 1 } = header;
  const affordable = Math.max(width, height) * Math.sqrt(DISPLAY_ANIMATION_PIXELS / (width * height * pages));
  return shrunk(load(path, { animated: true }), header, Math.min(DISPLAY_EDGE, Math.floor(affordable)));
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
 * Writes what viewers get into `folder`, which is the caller's to make and remove. A JPEG stays one; the rest
 * become WebP, which keeps transparency and animation. Only `UnreadableMedia` is final.
 */
export async function processImage(path: string, folder: string): Promise<ProcessedMedia> {
  const header = await inspectImage(path);
  const format = header.format === 'jpeg' ? 'jpeg' : 'webp';
  const image = isAnimated(header) ? shrunkAnimation(path, header) : shrunkStill(path, header, DISPLAY_EDGE);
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
