import { execute, stateOf } from '../../commands/engine/execute.ts';
import * as Media from '../../domain/media.ts';
import { SECOND } from '../../platform/clock.ts';
import { UnreadableMedia } from '../../platform/media/errors.ts';
import { processImage } from '../../platform/media/images.ts';
import type { ProcessedMedia } from '../../platform/media/rendition.ts';
import { processVideo } from '../../platform/media/videos.ts';
import type { Services } from '../../services.ts';
import type { Job } from '../engine/worker.ts';
import { removeUnkeptFiles } from './clean-up.ts';
import { withLocalCopy } from './local-copy.ts';

function render(
  services: Services,
  mediaId: string,
  kind: Media.Kind,
  signal: AbortSignal,
): Promise<Media.Result> {
  const { blobs, settings } = services;
  const video = {
    ffmpegPath: settings.FFMPEG_PATH,
    timeLimitMs: settings.VIDEO_TIME_LIMIT_SECONDS * SECOND,
    signal,
  };
  const started = performance.now();
  return withLocalCopy(services, Media.blobKey(mediaId, 'original'), async (path, folder) => {
    const { display, thumbnail, durationSeconds }: ProcessedMedia & { durationSeconds?: number } =
      kind === 'image' ? await processImage(path, folder) : await processVideo(path, folder, video);
    await blobs.put(Media.blobKey(mediaId, 'display'), display);
    await blobs.put(Media.blobKey(mediaId, 'thumbnail'), thumbnail);
    const { contentType, width, height } = display;
    const processingMs = Math.round(performance.now() - started);
    return {
      contentType,
      width,
      height,
      thumbnailType: thumbnail.contentType,
      durationSeconds,
      processingMs,
    };
  });
}

/** Each kind has a lane, so that a photo never waits for a video and two large files never meet in memory. */
function processing(kind: Media.Kind): Job<{ mediaId: string }> {
  return {
    name: `process-${kind}`,
    onRestore: 'keep',
    lane: kind,
    maxAttempts: 8,
    async run({ mediaId }, command, { isLast, signal }) {
      const { services } = command;
      const stream = Media.stream(mediaId);
      if ((await stateOf(services, stream))?.status !== 'Processing') return;
      try {
        const result = await render(services, mediaId, kind, signal);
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

export const processMedia: Record<Media.Kind, Job<{ mediaId: string }>> = {
  image: processing('image'),
  video: processing('video'),
};
