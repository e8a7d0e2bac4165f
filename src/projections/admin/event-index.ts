import { eventSchemas, onEach, type Recorded } from '../../domain/events.ts';
import type { Numbered, Projection } from '../engine/projection.ts';
import type { Rows } from '../engine/rows.ts';
import { indexedEvents } from './tables.ts';

const GUIDS = /[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}/g;

const GUID_LENGTH = 36;

function collect(value: unknown, ids: Set<string>): void {
  if (typeof value === 'object') for (const inner of Object.values(value ?? {})) collect(inner, ids);
  else if (typeof value === 'string' && value.length >= GUID_LENGTH && !ids.has(value))
    for (const id of value.match(GUIDS) ?? []) ids.add(id);
}

/** Personal fields are passed over: what they name must be forgotten with them. */
function idsIn({ type, stream, data, metadata }: Recorded): string[] {
  const ids = new Set<string>();
  collect([stream, metadata.actorId, metadata.impersonatorId, metadata.requestId], ids);
  for (const name in eventSchemas[type].facts.shape) collect(data[name as keyof typeof data], ids);
  return [...ids];
}

export const eventIndexProjection: Projection = {
  name: 'events',
  version: 2,
  tables: [indexedEvents],
  on: [
    onEach('facts', (event, rows: Rows) => {
      const { ordinal, type, stream, revision } = event as Recorded & Numbered;
      rows.put(indexedEvents, { ordinal, type, stream, revision, ids: idsIn(event) });
    }),
  ],
};
