import type { Projection, ProjectionHandlers } from '../engine/projection.ts';
import { media } from './tables.ts';

const handlers: ProjectionHandlers = {
  MediaUploaded({ data: { mediaId, ownerId, itemId, use, kind, bytes }, time }, rows) {
    rows.put(media, {
      id: mediaId,
      owner_id: ownerId,
      item_id: itemId,
      use,
      kind,
      bytes,
      status: 'Processing',
      created_at: time,
    });
  },
  MediaProcessed({ data, time }, rows) {
    rows.patch(
      media,
      { id: data.mediaId },
      {
        status: 'Ready',
        content_type: data.contentType,
        thumbnail_type: data.thumbnailType,
        width: data.width,
        height: data.height,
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
