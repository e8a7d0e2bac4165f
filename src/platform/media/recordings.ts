import { chmod } from 'node:fs/promises';
import { join } from 'node:path';
import { UnreadableMedia } from './errors.ts';
import { type FfmpegOptions, ffmpeg, ffprobe, localFile, untrustedInput } from './ffmpeg.ts';
import type { ProcessedMedia } from './rendition.ts';

interface Track {
  readonly codec_type?: string;
  readonly nb_frames?: string;
  readonly nb_read_packets?: string;
  readonly disposition?: { attached_pic?: number };
}

const MOST_SOUND_TRACKS_TRIED = 8;

async function tracksOf(path: string, flags: readonly string[], options: FfmpegOptions): Promise<Track[]> {
  const printed = await ffprobe([...flags, '-show_streams', '-of', 'json', ...untrustedInput(path)], options);
  return JSON.parse(printed).streams ?? [];
}

/** Whether a file holds a picture or sound alone. It is read through, not decoded, to find a missing end. */
export async function inspectRecording(
  path: string,
  contentType: string,
  options: FfmpegOptions,
): Promise<'video' | 'audio'> {
  // Only MP4 and its kin state how many frames they have. A trimmed one would seem to lack some.
  const flags = /mp4|m4[av]|quicktime|3gpp/.test(contentType)
    ? ['-count_packets', '-ignore_editlist', '1']
    : [];
  const tracks = await tracksOf(path, flags, options);
  const picture = tracks.find(
    ({ codec_type, disposition }) => codec_type === 'video' && !disposition?.attached_pic,
  );
  const sound = tracks.find(({ codec_type }) => codec_type === 'audio');
  const isCutOff = flags.length > 0 && Number(picture?.nb_read_packets ?? 0) < Number(picture?.nb_frames);
  if (isCutOff || !(picture || sound)) throw new UnreadableMedia('The recording is damaged or cut off.');
  return picture ? 'video' : 'audio';
}

/** Chooses the first sound track that ffmpeg can decode. An iPhone may put spatial audio, which it cannot, first. */
export async function soundOf(path: string, options: FfmpegOptions): Promise<string[]> {
  const count = (await tracksOf(path, ['-select_streams', 'a'], options)).length;
  for (let index = 0; index < Math.min(count, MOST_SOUND_TRACKS_TRIED); index++) {
    const choice = ['-map', `0:a:${index}`];
    try {
      await ffmpeg([...untrustedInput(path), ...choice, '-t', '0.2', '-f', 'null', '-'], options);
      return choice;
    } catch (error) {
      if (!(error instanceof UnreadableMedia)) throw error;
    }
  }
  return [];
}

/** Writes a voice message, as AAC without tags, into `folder`. */
export async function processAudio(
  path: string,
  folder: string,
  options: FfmpegOptions,
): Promise<ProcessedMedia> {
  const sound = await soundOf(path, options);
  if (sound.length === 0) throw new UnreadableMedia('The recording is in a format that is not supported.');
  const target = join(folder, 'display.m4a');
  const encoding = [
    '-map_metadata',
    '-1',
    '-map_chapters',
    '-1',
    '-c:a',
    'aac',
    '-b:a',
    '96k',
    '-movflags',
    '+faststart',
  ];
  await ffmpeg([...untrustedInput(path), ...sound, ...encoding, '-f', 'mp4', localFile(target)], options);
  await chmod(target, 0o600);
  const seconds = await ffprobe(
    ['-show_entries', 'format=duration', '-of', 'csv=p=0', ...untrustedInput(target)],
    options,
  );
  return { display: { path: target, contentType: 'audio/mp4' }, durationSeconds: Number(seconds) };
}
