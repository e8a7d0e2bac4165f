import pMap from 'p-map';
import type { EventType, Recorded } from '../../domain/events.ts';
import { invalid } from '../../domain/refusal.ts';
import { decode, withoutPersonalFields } from '../../eventstore/codec.ts';
import { scan } from '../../eventstore/scan.ts';
import { type Position, START, type StoredRecord } from '../../eventstore/store.ts';
import {
  countIndexedEvents,
  findEventsAbout,
  type IndexedEvent,
} from '../../projections/admin/event-queries.ts';
import type { Services } from '../../services.ts';
import { publicPositions } from '../backups/positions.ts';

/** One call looks at no more, however few of them match. */
export const MOST_EVENTS_SCANNED = 10_000;
const STREAMS_READ_AT_ONCE = 4;

export interface EventSearch {
  /** Any id that the events name. `after`, `reached` and `head` then count events, and are not positions. */
  readonly about?: string;
  readonly type?: EventType;
  /** A name, or the beginning of one with `*` after it. */
  readonly stream?: string;
  readonly requestId?: string;
  readonly after?: Position;
  readonly limit: number;
  /** All that these requests caused is left out, as if it had not happened. */
  readonly withoutRequestIds: readonly string[];
}

/** Its positions are those of an export. */
export interface EventPage {
  readonly events: (Omit<Recorded, 'position'> & { position: string })[];
  /** The position up to which the log has been searched. */
  readonly reached: string;
  readonly head: string;
}

function passes(record: StoredRecord, { type, stream, requestId, withoutRequestIds }: EventSearch): boolean {
  if (withoutRequestIds.some((id) => id === record.metadata.requestId)) return false;
  if (type && record.type !== type) return false;
  if (requestId && record.metadata.requestId !== requestId) return false;
  return !stream?.endsWith('*') || record.stream.startsWith(stream.slice(0, -1));
}

async function* candidates(
  { store }: Services,
  { stream, after = START }: EventSearch,
  head: Position,
): AsyncGenerator<StoredRecord> {
  if (stream && !stream.endsWith('*')) {
    yield* (await store.readStream(stream)).filter(({ position }) => position > after && position <= head);
  } else {
    for await (const batch of scan(store, after, head)) yield* batch;
  }
}

async function recordsAt({ store }: Services, wanted: IndexedEvent[]): Promise<StoredRecord[]> {
  async function readWanted(name: string): Promise<StoredRecord[]> {
    const revisions = wanted.filter(({ stream }) => stream === name).map(({ revision }) => revision);
    return (await store.readStream(name, revisions[0])).filter(({ revision }) =>
      revisions.includes(revision),
    );
  }
  const streams = new Set(wanted.map(({ stream }) => stream));
  const records = await pMap(streams, readWanted, { concurrency: STREAMS_READ_AT_ONCE });
  return records.flat().sort((one, other) => Number(one.position - other.position));
}

async function present(services: Services, records: StoredRecord[]): Promise<EventPage['events']> {
  const { show } = await publicPositions(services.db);
  const events = await decode(records, withoutPersonalFields);
  return events.map((event) => ({ ...event, position: show(event.position) }));
}

async function searchIndex(services: Services, search: EventSearch & { about: string }): Promise<EventPage> {
  const last = await countIndexedEvents(services.db);
  const after = Math.min(Number(search.after ?? 0), last);
  const found = await findEventsAbout(services.db.adHoc, search, { after, last });
  return {
    events: await present(services, await recordsAt(services, found)),
    reached: String(found[search.limit - 1]?.ordinal ?? last),
    head: String(last),
  };
}

/** Oldest first, without personal fields. */
export async function searchEvents(services: Services, search: EventSearch): Promise<EventPage> {
  if (search.about) return searchIndex(services, { ...search, about: search.about });
  const head = await services.store.head();
  const { show, read } = await publicPositions(services.db);
  const after = read(search.after ?? START);
  if (after === undefined)
    throw invalid('after', 'This position is from history that a restore has replaced.');
  const matches: StoredRecord[] = [];
  let reached = head;
  let scanned = 0;
  for await (const record of candidates(services, { ...search, after }, head)) {
    if (passes(record, search)) matches.push(record);
    if (matches.length === search.limit || ++scanned === MOST_EVENTS_SCANNED) {
      reached = record.position;
      break;
    }
  }
  return { events: await present(services, matches), reached: show(reached), head: show(head) };
}
