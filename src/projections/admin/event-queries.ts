import type { EventType } from '../../domain/events.ts';
import { type Queryable, sql } from '../../platform/postgres/database.ts';
import { readCheckpoint } from '../engine/checkpoints.ts';
import { eventIndexProjection } from './event-index.ts';

export interface IndexedEvent {
  readonly ordinal: number;
  readonly stream: string;
  readonly revision: number;
}

interface IndexSearch {
  readonly about: string;
  readonly requestId?: string;
  readonly type?: EventType;
  readonly stream?: string;
  readonly limit: number;
  readonly withoutRequestIds: readonly string[];
}

/** Those that name an id and whose ordinals are above `after` and up to `last`, oldest first. */
export function findEventsAbout(
  db: Queryable,
  { about, requestId = about, type, stream = '*', limit, withoutRequestIds }: IndexSearch,
  { after, last }: { after: number; last: number },
): Promise<IndexedEvent[]> {
  const inStream = stream.endsWith('*')
    ? sql`starts_with(stream, ${stream.slice(0, -1)})`
    : sql`stream = ${stream}`;
  // Materialized, or the planner would walk the whole log in order, hoping to meet the id early.
  return db.query<IndexedEvent>(sql`
    with naming as materialized (
      select ordinal, type, stream, revision from indexed_events where ids @> ${[about, requestId]}::uuid[]
        and not ids && ${withoutRequestIds}::uuid[]
    )
    select ordinal, stream, revision from naming
    where ordinal > ${after} and ordinal <= ${last} and ${inStream} and type = coalesce(${type ?? null}, type)
    order by ordinal limit ${limit}`);
}

export async function countIndexedEvents(db: Queryable): Promise<number> {
  return (await readCheckpoint(db, eventIndexProjection.name)).eventCount;
}
