import type { Projection, ProjectionHandlers } from '../engine/projection.ts';
import { media } from './tables.ts';

const handlers: ProjectionHandlers = {
  MediaUploaded({ data: { mediaId, ownerId, itemId, use, kind, bytes, fileName }, time }, rows) {
    rows.put(media, {
      id: mediaId,
      owner_id: ownerId,
      item_id: itemId,
      use,
      kind,
      bytes,
      file_name: fileName,
      status: 'Processing',
      created_at: time,
    });
  },
  MediaAttached: ({ data }, rows) =>
    rows.patch(media, { id: data.mediaId }, { use: data.use, item_id: data.itemId }),
  MediaDescribed: ({ data }, rows) =>
    rows.patch(media, { id: data.mediaId }, { alt_text: data.altText || null }),
  MediaProcessed({ data, time }, rows) {
    rows.patch(
      media,
      { id: data.mediaId },
      {
        status: 'Ready',
        content_type: data.contentType,
        thumbnail_type: data.thumbnailType ?? null,
        blurhash: data.blurhash ?? null,
        width: data.width ?? null,
        height: data.height ?? null,
        duration_seconds: data.durationSeconds ?? null,
        processing_ms: data.processingMs,
        finished_at: time,
      },
    );
  },
  MediaFailed({ data, time }, rows) {
    rows.patch(media, { id: data.mediaId }, { status: 'Failed', failure: data.reason, finished_at: time });
  },
  MediaDeleted: ({ data }, rows) => rows.remove(media, { id: data.mediaId }),
};

export const mediaProjection: Projection = {
  name: 'media',
  version: 1,
  tables: [media],
  on: [handlers],
};
