import type { Kind } from '../../domain/media.ts';
import { type Queryable, sql } from '../../platform/postgres/database.ts';
import { lookup, lookupOne } from '../../platform/postgres/lookup.ts';
import { type View, viewLookup } from '../audience.ts';
import type { Row } from '../engine/table.ts';
import { canSeeMedia } from './audience.ts';
import { type MediaCard, mediaCardFrom } from './card-queries.ts';
import type { media } from './tables.ts';

export type MediaRow = Row<typeof media> & { readonly card: MediaCard };

const visibleMedia = viewLookup<{ id: string }, MediaRow>(
  { id: 'uuid' },
  (viewer, { id }) => sql`
    select f.*, ${mediaCardFrom('f')} as card from media f where f.id = ${id} and ${canSeeMedia(viewer, 'f')}`,
);

export async function findMedia(view: View, id: string): Promise<MediaRow | undefined> {
  return (await visibleMedia(view, { id }))[0];
}

/** Past the audience rule: for moderators and jobs. */
export const findAnyMedia = lookupOne<{ id: string }, MediaRow>(
  { id: 'uuid' },
  ({ id }) => sql`select f.*, ${mediaCardFrom('f')} as card from media f where f.id = ${id}`,
);

export const mediaOfItem = lookup<{ itemId: string }, { id: string }>(
  { itemId: 'uuid' },
  ({ itemId }) => sql`select id from media where item_id = ${itemId}`,
);

export interface Throughput {
  readonly kind: Kind;
  readonly waiting: number;
  readonly processed: number;
  readonly failed: number;
  readonly medianMs: number | null;
  readonly p95Ms: number | null;
  readonly medianUntilReadyMs: number | null;
}

export function mediaThroughput(db: Queryable, since: Date): Promise<Throughput[]> {
  return db.query(sql`
    select kind, count(*) filter (where status = 'Processing') as waiting,
      count(*) filter (where status = 'Ready') as processed, count(*) filter (where status = 'Failed') as failed,
      percentile_disc(0.5) within group (order by processing_ms) as "medianMs",
      percentile_disc(0.95) within group (order by processing_ms) as "p95Ms",
      percentile_disc(0.5) within group (order by date_part('epoch', finished_at - created_at) * 1000) as "medianUntilReadyMs"
    from media where finished_at is null or finished_at > ${since}
    group by kind order by kind`);
}
