import { access, chmod, constants, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { Unavailable } from '../errors.ts';
import { UnreadableMedia } from './errors.ts';
import { type FfmpegOptions, ffmpeg, ffprobe, localFile, untrustedInput } from './ffmpeg.ts';
import { makeThumbnail, THUMBNAIL_EDGE } from './images.ts';
import { soundOf } from './recordings.ts';
import type { ProcessedMedia, Rendition } from './rendition.ts';
import { toneMapping } from './tone-mapping.ts';

export interface VideoOptions extends FfmpegOptions {
  /** For all the work on one video. */
  readonly timeLimitMs: number;
}

interface Probe {
  readonly streams?: readonly { width: number; height: number; color_transfer?: string }[];
  readonly format?: { duration?: string };
}

const VIDEO_EDGE = 1920;

/** Square pixels and even sides, within `edge`. ffmpeg has already turned the picture upright. */
function fitWithin(edge: number): string {
  const even = (side: string): string => `'max(2,2*trunc(${side}*min(1,${edge}/max(iw*sar,ih))/2+0.001))'`;
  return `scale=w=${even('iw*sar')}:h=${even('ih')}:out_range=tv,setsar=1`;
}

async function probe(
  path: string,
  options: FfmpegOptions,
): Promise<{ width: number; height: number; transfer?: string; seconds: number }> {
  // A capital V leaves out cover art.
  const wanted = [
    '-select_streams',
    'V:0',
    '-show_entries',
    'stream=width,height,color_transfer:format=duration',
  ];
  const found: Probe = JSON.parse(
    await ffprobe([...wanted, '-of', 'json', ...untrustedInput(path)], options),
  );
  const [picture] = found.streams ?? [];
  if (!picture) throw new UnreadableMedia('The video has no picture.');
  return {
    width: picture.width,
    height: picture.height,
    transfer: picture.color_transfer,
    seconds: Number(found.format?.duration),
  };
}

async function transcode(source: string, target: string, options: FfmpegOptions): Promise<void> {
  // Phones film in HDR by default, which looks washed out in 8 bits.
  const toneMap = toneMapping((await probe(source, options)).transfer);
  const filters = [fitWithin(VIDEO_EDGE), ...toneMap, 'format=yuv420p'];
  const args = [
    ['-threads', '2', ...untrustedInput(source)],
    // One picture and one sound. Tags, chapters and data tracks are where a location hides.
    ['-map', '0:V:0', ...(await soundOf(source, options)), '-map_metadata', '-1', '-map_chapters', '-1'],
    // A browser's recording claims 1,000 frames a second.
    ['-vf', filters.join(','), '-fpsmax', '60'],
    toneMap.length > 0 ? ['-color_primaries', 'bt709', '-color_trc', 'bt709', '-colorspace', 'bt709'] : [],
    [
      '-c:v',
      'libx264',
      '-preset',
      'veryfast',
      '-crf',
      '23',
      '-maxrate',
      '6M',
      '-bufsize',
      '12M',
      '-threads',
      '2',
    ],
    ['-c:a', 'aac', '-b:a', '128k', '-ac', '2', '-ar', '48000', '-max_muxing_queue_size', '4096'],
    ['-movflags', '+faststart', '-f', 'mp4', localFile(target)],
  ];
  await ffmpeg(args.flat(), options);
  await chmod(target, 0o600);
}

/** The most typical of the opening frames, since the very first is often black. */
async function makePoster(video: string, folder: string, options: FfmpegOptions): Promise<Rendition> {
  const frame = join(folder, 'frame.png');
  const pick = ['-vf', `${fitWithin(THUMBNAIL_EDGE)},thumbnail=30`, '-frames:v', '1'];
  try {
    await ffmpeg(
      [...untrustedInput(video), ...pick, '-f', 'image2', '-update', '1', localFile(frame)],
      options,
    );
    return await makeThumbnail(frame, folder, 'jpeg');
  } finally {
    await rm(frame, { force: true });
  }
}

/**
 * Writes an MP4 that browsers play, and its poster, into `folder`, which is the caller's to make and remove.
 * Only `UnreadableMedia` is final. Running out of time is not: the machine may have been busy.
 */
export async function processVideo(
  path: string,
  folder: string,
  options: VideoOptions,
): Promise<ProcessedMedia> {
  await access(path, constants.R_OK);
  const outOfTime = new AbortController();
  const tooSlow = new Unavailable(`A video was not processed within ${options.timeLimitMs} ms.`);
  const timer = setTimeout(() => outOfTime.abort(tooSlow), options.timeLimitMs);
  const signal = AbortSignal.any([outOfTime.signal, ...(options.signal ? [options.signal] : [])]);
  const limited = { ffmpegPath: options.ffmpegPath, signal };
  const target = join(folder, 'display.mp4');
  try {
    await transcode(path, target, limited);
    // Measured on the result, because a browser's recording does not state its length.
    const { width, height, seconds } = await probe(target, limited);
    return {
      display: { path: target, contentType: 'video/mp4', width, height },
      thumbnail: await makePoster(target, folder, limited),
      durationSeconds: seconds,
    };
  } finally {
    clearTimeout(timer);
  }
}
