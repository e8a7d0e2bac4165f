import { execFile } from 'node:child_process';
import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { promisify } from 'node:util';
import sharp from 'sharp';
import { scratchFolder } from './postgres.ts';

// Every fixture is a Buffer. Seen upright, each still and video is red on top and blue below.

const RED = [255, 0, 0];
const BLUE = [0, 0, 255];
/** Written into the metadata of the phone fixtures: no output may hold these. */
export const CAMERA = 'KithTestPhone';
export const LOCATION = '+48.8584+002.2945/';

const run = promisify(execFile);
const newPath = async () => join(await scratchFolder(), 'file');

export async function asFile(bytes) {
  const path = await newPath();
  await writeFile(path, await bytes);
  return path;
}

function picture(width, height) {
  const pixels = Buffer.alloc(width * height * 3, Buffer.from(BLUE));
  pixels.fill(Buffer.from(RED), 0, width * Math.ceil(height / 2) * 3);
  return sharp(pixels, { raw: { width, height, channels: 3 } });
}

export const jpeg = (width = 96, height = 64) => picture(width, height).jpeg().toBuffer();
export const png = (width = 96, height = 64) => picture(width, height).png().toBuffer();

/** 64 by 96 when upright; stored on its side with orientation 6, a camera's name and a GPS position. */
export async function phoneJpeg() {
  const gps = {
    GPSLatitudeRef: 'N',
    GPSLatitude: '48/1 51/1 30/1',
    GPSLongitudeRef: 'E',
    GPSLongitude: '2/1 17/1 40/1',
  };
  return picture(64, 96)
    .rotate(270)
    .withExif({ IFD0: { Make: CAMERA }, IFD3: gps })
    .withMetadata({ orientation: 6 })
    .jpeg()
    .toBuffer();
}

/** Red above, and fully transparent below. */
export const transparentPng = () =>
  sharp({ create: { width: 64, height: 32, channels: 4, background: 'red' } })
    .extend({ bottom: 32, background: '#0000' })
    .png()
    .toBuffer();

/** Its frames go from black to white, 80 ms each. */
export function animation(format, { frames = 4, width = 48, height = 32 } = {}) {
  const shade = (index) => Math.round((255 * index) / (frames - 1));
  const strip = Array.from({ length: frames }, (_, index) => Buffer.alloc(width * height, shade(index)));
  return sharp(Buffer.concat(strip), {
    raw: { width, height: height * frames, channels: 1, pageHeight: height },
  })
    .toFormat(format, { delay: Array(frames).fill(80), loop: 0, effort: 1, keepDuplicateFrames: true })
    .toBuffer();
}

export const animatedWebp = () => animation('webp');
export const animatedGif = () => animation('gif');

/** The picture of `phoneJpeg`, in Display P3, as libheif encoded it. */
export const heic = () => readFile(new URL('./phone.heic', import.meta.url));
export const avif = () =>
  picture(64, 96).rotate(270).withMetadata({ orientation: 6 }).avif({ effort: 0 }).toBuffer();
export const pdf = () => Buffer.from('%PDF-1.4\n<script>alert(1)</script>');

/** The first `share` of a file. */
export const cutOff = (bytes, share = 0.5) => bytes.subarray(0, Math.floor(bytes.length * share));

/** Runs ffmpeg with these arguments, and gives the file that it writes. */
export async function ffmpegOutput(...args) {
  const path = await newPath();
  await run('ffmpeg', ['-v', 'error', ...args, path]);
  return readFile(path);
}

const TONE = ['-f', 'lavfi', '-i', 'sine=duration=1'];
const H264 = ['-c:v', 'libx264', '-preset', 'ultrafast'];
const oneSecondOf = async (image) => [
  '-f',
  'image2',
  '-loop',
  '1',
  '-r',
  '10',
  '-t',
  '1',
  '-i',
  await asFile(image),
];

/** One second long, as are all the videos. */
export async function mp4({ width = 96, height = 64, sound = true, flags = ['-pix_fmt', 'yuv420p'] } = {}) {
  const frames = await oneSecondOf(png(width, height));
  return ffmpegOutput(...frames, ...(sound ? TONE : []), ...H264, ...flags, '-f', 'mp4');
}

/** 64 by 96 when upright; stored on its side, with a camera's name and a location. */
export async function phoneMov() {
  const frames = await oneSecondOf(picture(64, 96).rotate(270).png().toBuffer());
  const tags = ['-metadata', `location=${LOCATION}`, '-metadata', `make=${CAMERA}`];
  const mov = await ffmpegOutput(...frames, ...TONE, ...H264, '-pix_fmt', 'yuv420p', ...tags, '-f', 'mov');
  // The flag for this differs between versions of ffmpeg, so the track's matrix is set directly.
  const matrix = mov.indexOf('tkhd', mov.lastIndexOf('moov')) + 44;
  for (const [index, value] of [0, 0x10000, 0, -0x10000, 0].entries())
    mov.writeInt32BE(value, matrix + 4 * index);
  return mov;
}

/** As a browser records it: VP8 and Opus, with no duration in the header. */
export async function recordedWebm() {
  const frames = await oneSecondOf(png());
  return ffmpegOutput(...frames, ...TONE, '-c:v', 'libvpx', '-c:a', 'libopus', '-live', '1', '-f', 'webm');
}

/** Whole, with nothing playable in it: it passes upload and fails processing. */
export async function brokenMp4() {
  const video = await mp4({ sound: false, flags: ['-movflags', '+faststart'] });
  return video.fill(7, video.indexOf('mdat') + 4);
}

/** As a browser records a voice message. */
export const voiceWebm = () => ffmpegOutput(...TONE, '-c:a', 'libopus', '-live', '1', '-f', 'webm');

/** Its first sound track is of a kind that ffmpeg does not know, as an iPhone's spatial audio is. */
export async function spatialMov() {
  const tracks = ['-map', '0', '-map', '1', '-map', '1', '-c:a:0', 'alac', '-c:a:1', 'aac'];
  const mov = await ffmpegOutput(...(await oneSecondOf(png())), ...TONE, ...tracks, ...H264, '-f', 'mov');
  return Buffer.from(mov.toString('latin1').replaceAll('alac', 'apac'), 'latin1');
}

export const animatedPng = async () =>
  ffmpegOutput('-i', await asFile(animatedGif()), '-plays', '0', '-f', 'apng');

/** What ffprobe says of a video file. */
export async function probed(path) {
  const { stdout } = await run('ffprobe', [
    '-v',
    'error',
    '-show_streams',
    '-show_format',
    '-of',
    'json',
    path,
  ]);
  return JSON.parse(stdout);
}

/** The stored RGBA values at the middle of an image's upper and lower halves. */
export async function topAndBottom(image) {
  const { data, info } = await sharp(image, { ignoreIcc: true })
    .ensureAlpha()
    .raw()
    .toBuffer({ resolveWithObject: true });
  const at = (share) => 4 * (Math.floor(info.height * share) * info.width + Math.floor(info.width / 2));
  return [0.25, 0.75].map((share) => [...data.subarray(at(share), at(share) + 4)]);
}

export const isNear = (pixel, colour, tolerance = 40) =>
  colour.every((value, channel) => Math.abs(pixel[channel] - value) <= tolerance);

export async function isUpright(image) {
  const [top, bottom] = await topAndBottom(image);
  return isNear(top, RED) && isNear(bottom, BLUE);
}

/** A form from `[name, value]` pairs. A Buffer becomes a file, named and typed as a JPEG whatever it holds. */
export function formOf(...parts) {
  const form = new FormData();
  for (const [name, value] of parts) {
    if (Buffer.isBuffer(value)) form.append(name, new Blob([value], { type: 'image/jpeg' }), 'photo.jpg');
    else form.append(name, value);
  }
  return form;
}
