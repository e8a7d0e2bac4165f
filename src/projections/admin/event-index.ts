import { eventSchemas, onEach, type Recorded } from '../../domain/events.ts';
import type { Numbered, Projection } from '../engine/projection.ts';
import type { Rows } from '../engine/rows.ts';
import { indexedEvents } from './tables.ts';

const GUIDS = /[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}/g;

/** Personal fields are passed over: what they name must be forgotten with them. */
function idsIn({ type, stream, data, metadata }: Recorded): string[] {
  const facts = Object.entries(data).filter(([name]) => name in eventSchemas[type].facts.shape);
  const { actorId, impersonatorId, requestId } = metadata;
  return [
    ...new Set(JSON.stringify([stream, facts, actorId, impersonatorId, requestId]).match(GUIDS)),
  ].sort();
}

export const eventIndexProjection: Projection = {
  name: 'events',
  version: 1,
  tables: [indexedEvents],
  on: [
    onEach('facts', (event, rows: Rows) => {
      const { ordinal, type, stream, revision } = event as Recorded & Numbered;
      rows.put(indexedEvents, { ordinal, type, stream, revision, ids: idsIn(event) });
    }),
  ],
};
