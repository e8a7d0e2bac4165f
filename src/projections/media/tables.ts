import type { Kind, Status, Use } from '../../domain/media.ts';
import { bigint, integer, nullable, oneOf, real, table, text, timestamp, uuid } from '../engine/table.ts';

export const media = table({
  name: 'media',
  description: 'Uploaded files. The files themselves are on disk or in S3.',
  columns: {
    id: uuid,
    owner_id: uuid,
    item_id: uuid,
    created_at: timestamp,
    bytes: bigint,
    use: oneOf<Use>(),
    kind: oneOf<Kind>(),
    status: oneOf<Status>(),
    content_type: nullable(text),
    thumbnail_type: nullable(text),
    width: nullable(integer),
    height: nullable(integer),
    duration_seconds: nullable(real),
    processing_ms: nullable(integer),
    finished_at: nullable(timestamp),
    failure: nullable(text),
    file_name: nullable(text),
    alt_text: nullable(text),
    blurhash: nullable(text),
  },
  notes: {
    item_id: 'The post, story, message or other item that holds it.',
    use: 'What kind of item that is.',
    finished_at: 'When processing ended.',
    blurhash: 'A placeholder to show while it loads.',
  },
  key: ['id'],
  indexes: ['(item_id)', '(owner_id)', '(finished_at)'],
  owner: {
    column: 'owner_id',
    purge: 'by events',
    exported: {
      as: 'media',
      select: `id, use, item_id, kind, status, content_type, width, height, duration_seconds, file_name, alt_text, created_at`,
    },
  },
});
