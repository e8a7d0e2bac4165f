import type { Kind, Status } from '../../domain/media.ts';
import { raw, type Sql, sql } from '../../platform/postgres/database.ts';

/** What is shown of a file beside the item that it belongs to. */
export interface MediaCard {
  readonly id: string;
  readonly type: Kind;
  readonly status: Status;
  readonly width: number | null;
  readonly height: number | null;
  readonly durationSeconds: number | null;
  readonly altText: string | null;
  readonly blurhash: string | null;
  readonly fileName: string | null;
  readonly bytes: number | null;
}

export function mediaCardFrom(mediaAlias: string): Sql {
  const file = raw(mediaAlias);
  return sql`json_build_object('id', ${file}.id, 'type', ${file}.kind, 'status', ${file}.status,
    'width', ${file}.width, 'height', ${file}.height, 'durationSeconds', ${file}.duration_seconds,
    'altText', ${file}.alt_text, 'blurhash', ${file}.blurhash, 'fileName', ${file}.file_name,
    'bytes', case when ${file}.kind = 'document' then ${file}.bytes end)`;
}

/** In the order given; null if there are none. */
export function mediaCardsOf(mediaIds: Sql): Sql {
  return sql`case when ${mediaIds} <> '{}' then (
    select json_agg(${mediaCardFrom('file')} order by array_position(${mediaIds}, file.id))
    from media file where file.id = any(${mediaIds})) end`;
}
