import { spawn } from 'node:child_process';
import { constants, setPriority } from 'node:os';
import { basename, dirname, join, resolve } from 'node:path';
import { errorCode, Unavailable } from '../errors.ts';
import { UnreadableMedia } from './errors.ts';

export interface FfmpegOptions {
  /** The program's name or path. ffprobe is expected beside it. */
  readonly ffmpegPath: string;
  readonly signal?: AbortSignal;
}

export const FFMPEG_MISSING =
  'Videos and voice messages need ffmpeg and ffprobe, which this server lacks. Install them: apt install ffmpeg.';

const MAX_FRAME_PIXELS = 8192 * 4352;
const KEPT_OUTPUT = 256 * 1024;
// The exit status is the same whoever is at fault, so the words must tell.
const SERVER_AT_FAULT = new RegExp(
  [
    'No space left|quota exceeded|Read-only file system|Permission denied|No such file|Too many open files',
    'Cannot allocate memory|Resource temporarily unavailable|received signal',
    'Unknown encoder|Unrecognized option|No such filter|error while loading shared libraries',
  ].join('|'),
);
// ffmpeg catches SIGINT and SIGTERM, and ends with this status.
const INTERRUPTED = 255;

/** The prefix keeps a file's name from being read as an option or an address. */
export function localFile(path: string): string {
  return `file:${resolve(path)}`;
}

/** Opens an untrusted file: as one of a few plain formats only, so never as a playlist that names other files. */
export function untrustedInput(path: string): string[] {
  return [
    ...['-protocol_whitelist', 'file', '-format_whitelist', 'mov,mp4,webm,apng,mp3,aac,ogg,wav,flac,amr'],
    ...['-max_pixels', String(MAX_FRAME_PIXELS), '-i', localFile(path)],
  ];
}

/** Gives what the program printed. It has always ended by the time this settles. */
async function run(program: string, args: readonly string[], signal?: AbortSignal): Promise<string> {
  signal?.throwIfAborted();
  const child = spawn(program, ['-hide_banner', '-v', 'error', ...args], {
    signal,
    killSignal: 'SIGKILL',
    stdio: ['ignore', 'pipe', 'pipe'],
    // It reads strangers' files, so it is not shown the service's secrets.
    env: { PATH: process.env.PATH, LD_LIBRARY_PATH: process.env.LD_LIBRARY_PATH, LC_ALL: 'C' },
  });
  // Requests come first when the cores are short.
  if (child.pid) setPriority(child.pid, constants.priority.PRIORITY_LOW);
  const printed = { stdout: '', stderr: '' };
  let startFailure: unknown;
  child.on('error', (error) => {
    startFailure = error;
  });
  for (const channel of ['stdout', 'stderr'] as const) {
    child[channel]?.setEncoding('utf8').on('data', (text: string) => {
      printed[channel] = (printed[channel] + text).slice(-KEPT_OUTPUT);
    });
  }
  const status = await new Promise<number | null>((ended) => child.once('close', ended));

  signal?.throwIfAborted();
  if (status === 0) return printed.stdout;
  if (errorCode(startFailure) === 'ENOENT') throw new Unavailable(FFMPEG_MISSING);
  const cause = startFailure ?? new Error(printed.stderr.slice(-2000));
  if (startFailure || status === null || status === INTERRUPTED || SERVER_AT_FAULT.test(printed.stderr)) {
    throw new Unavailable(`${basename(program)} could not do its work.`, { cause });
  }
  throw new UnreadableMedia('The file is damaged or cut off, or in a format that is not supported.', {
    cause,
  });
}

export function ffmpeg(args: readonly string[], { ffmpegPath, signal }: FfmpegOptions): Promise<string> {
  return run(ffmpegPath, ['-nostdin', '-y', ...args], signal);
}

export function ffprobe(args: readonly string[], { ffmpegPath, signal }: FfmpegOptions): Promise<string> {
  const isOnPath = basename(ffmpegPath) === ffmpegPath;
  return run(isOnPath ? 'ffprobe' : join(resolve(dirname(ffmpegPath)), 'ffprobe'), args, signal);
}

/** Whether ffmpeg and ffprobe both run. */
export async function hasFfmpeg(ffmpegPath: string): Promise<boolean> {
  const options = { ffmpegPath, signal: AbortSignal.timeout(10_000) };
  const runs = await Promise.allSettled([ffmpeg(['-version'], options), ffprobe(['-version'], options)]);
  return runs.every(({ status }) => status === 'fulfilled');
}
