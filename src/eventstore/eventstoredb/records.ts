import {
  type AllStreamResolvedEvent,
  type EventData,
  jsonEvent,
  type Position as LogPosition,
  type ResolvedEvent,
} from '@eventstore/db-client';
import { z } from 'zod';
import { OperatorError } from '../../platform/errors.ts';
import {
  AppendTooLarge,
  type JsonObject,
  MAX_APPEND_BYTES,
  type NewRecord,
  type Position,
  START,
  type StoredRecord,
} from '../store.ts';

const PREPARE_BITS = 64;
/** What old servers give as the position of an event that is read from its own stream. */
const UNKNOWN_COMMIT = 2n ** 64n - 1n;

const guid = z.guid();

/** The commit takes the high bits, so packed positions compare as the server orders them. */
export function pack({ commit, prepare }: LogPosition): Position {
  return (commit << BigInt(PREPARE_BITS)) | prepare;
}

export function unpack(position: Position): LogPosition | 'start' {
  if (position === START) return 'start';
  return { commit: position >> BigInt(PREPARE_BITS), prepare: BigInt.asUintN(PREPARE_BITS, position) };
}

export function positionOf({ event }: ResolvedEvent | AllStreamResolvedEvent): Position {
  if (!event?.position || event.position.commit === UNKNOWN_COMMIT) {
    throw new OperatorError('EventStoreDB gave an event without its position. Use version 22.10 or later.');
  }
  return pack(event.position);
}

/** Serialising here also refuses what JSON cannot hold, such as a bigint, on which the client would hang. */
export function toEvents(stream: string, records: readonly NewRecord[]): EventData[] {
  let bytes = 0;
  for (const { id, data, metadata } of records) {
    if (!guid.safeParse(id).success) throw new TypeError(`The event id "${id}" is not a GUID.`);
    bytes += Buffer.byteLength(JSON.stringify(data) + JSON.stringify(metadata));
  }
  if (bytes > MAX_APPEND_BYTES) throw new AppendTooLarge(stream);
  return records.map(({ id, type, data, metadata }) => jsonEvent({ id, type, data, metadata }));
}

/** Leaves out the server's own events, and those of other applications that are not JSON objects. */
export function toRecords(events: readonly ResolvedEvent[]): StoredRecord[] {
  return events.flatMap((resolved) => {
    if (!resolved.event) return [];
    const { id, type, data, metadata = {}, streamId: stream, revision } = resolved.event;
    const isSystem = type.startsWith('$') || stream.startsWith('$');
    if (isSystem || !isJsonObject(data) || !isJsonObject(metadata)) return [];
    return { id, type, data, metadata, stream, revision: Number(revision), position: positionOf(resolved) };
  });
}

function isJsonObject(value: unknown): value is JsonObject {
  return value instanceof Object && Object.getPrototypeOf(value) === Object.prototype;
}
