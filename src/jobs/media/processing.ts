import { execute, stateOf } from '../../commands/engine/execute.ts';
import * as Media from '../../domain/media.ts';
import { SECOND } from '../../platform/clock.ts';
import { UnreadableMedia } from '../../platform/media/errors.ts';
import { blurhashOf, inspectImage, processImage } from '../../platform/media/images.ts';
import { processAudio } from '../../platform/media/recordings.ts';
import type { ProcessedMedia } from '../../platform/media/rendition.ts';
import { processVideo, type VideoOptions } from '../../platform/media/videos.ts';
import type { Lane } from '../../platform/queue/lanes.ts';
import { enqueue, job } from '../../platform/queue/queue.ts';
import type { Services } from '../../services.ts';
import type { Job } from '../engine/worker.ts';
import { removeUnkeptFiles } from './clean-up.ts';
import { withLocalCopy } from './local-copy.ts';

/** Over all frames. A 24-megapixel photo is within it. */
const LARGE_IMAGE_PIXELS = 25_000_000;

async function isLarge(path: string): Promise<boolean> {
  const { width, height, pages = 1 } = await inspectImage(path);
  return width * height * pages > LARGE_IMAGE_PIXELS;
}

const PROCESSORS: Record<
  Media.Kind,
  (path: string, folder: string, options: VideoOptions) => Promise<ProcessedMedia>
> = {
  image: processImage,
  video: processVideo,
  audio: processAudio,
  document: async (path) => ({ display: { path, contentType: 'application/octet-stream' } }),
};

/** Gives nothing for an image that is too large for its lane. */
function render(
  services: Services,
  mediaId: string,
  kind: Media.Kind,
  lane: Lane,
  signal: AbortSignal,
): Promise<Media.Result | undefined> {
  const { blobs, settings } = services;
  const options = {
    ffmpegPath: settings.FFMPEG_PATH,
    timeLimitMs: settings.VIDEO_TIME_LIMIT_SECONDS * SECOND,
    signal,
  };
  const started = performance.now();
  return withLocalCopy(services, Media.blobKey(mediaId, 'original'), async (path, folder) => {
    if (kind === 'image' && lane === 'image' && (await isLarge(path))) return undefined;
    const { display, thumbnail, durationSeconds } = await PROCESSORS[kind](path, folder, options);
    await blobs.put(Media.blobKey(mediaId, 'display'), display);
    if (thumbnail) await blobs.put(Media.blobKey(mediaId, 'thumbnail'), thumbnail);
    const { contentType, width, height } = display;
    return {
      contentType,
      width,
      height,
      thumbnailType: thumbnail?.contentType,
      blurhash: thumbnail && (await blurhashOf(thumbnail.path)),
      durationSeconds,
      processingMs: Math.round(performance.now() - started),
    };
  });
}

type Processing = Job<{ mediaId: string; ownerId?: string }>;

function processing(kind: Media.Kind, lane: Lane): Processing {
  return {
    name: `process-${lane === 'large-image' ? lane : kind}`,
    lane,
    whose: ({ ownerId }) => ownerId,
    onRestore: 'keep',
    maxAttempts: 8,
    async run(payload, command, { isLast, signal }) {
      const { mediaId } = payload;
      const { services } = command;
      const stream = Media.stream(mediaId);
      if ((await stateOf(services, stream))?.status !== 'Processing') return;
      try {
        const result = await render(services, mediaId, kind, lane, signal);
        if (!result) return await enqueue(services.db, [job(processLargeImage, payload)]);
        const { state } = await execute(command, stream, (media) => Media.finish(media, result));
        if (state?.status === 'Deleted') await removeUnkeptFiles(services, mediaId);
      } catch (error) {
        const isFileBad = error instanceof UnreadableMedia;
        if (!isFileBad && (!isLast || signal.aborted)) throw error;
        const reason = isFileBad ? error.message : 'The file could not be processed.';
        await execute(command, stream, (media) => Media.fail(media, reason));
      }
    },
  };
}

export const processMedia: Record<Media.Kind, Processing> = {
  image: processing('image', 'image'),
  video: processing('video', 'video'),
  audio: processing('audio', 'image'),
  document: processing('document', 'image'),
};

/** In a lane of its own, so that no photo waits for it and two never meet in memory. */
export const processLargeImage: Processing = processing('image', 'large-image');
