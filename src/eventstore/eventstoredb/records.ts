import type streams from '@eventstore/db-client/generated/streams_pb.js';
import { OperatorError } from '../../platform/errors.ts';
import type { JsonObject, Position, StoredRecord } from '../store.ts';

/** An event as the server holds it: Kith's, the server's own, or another application's. */
export type ServerEvent = streams.ReadResp.ReadEvent.RecordedEvent;

interface Placed {
  getCommitPosition(): string;
  getPreparePosition(): string;
}

const PREPARE_BITS = 64;
/** What old servers give as the position of an event that is read from its own stream. */
const UNKNOWN_COMMIT = 2n ** 64n - 1n;
const STAMPED_TIME = /^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{3}Z$/;
const CONTINUATION = /^(.*)~(\d+)$/;

const utf8 = new TextDecoder();

/** The commit takes the high bits, so packed positions compare as the server orders them. */
export function positionOf(event: Placed): Position {
  const commit = BigInt(event.getCommitPosition());
  if (commit === UNKNOWN_COMMIT) {
    throw new OperatorError('EventStoreDB gave an event without its position. Use version 22.10 or later.');
  }
  return (commit << BigInt(PREPARE_BITS)) | BigInt(event.getPreparePosition());
}

export function unpack(position: Position): { commit: bigint; prepare: bigint } {
  return { commit: position >> BigInt(PREPARE_BITS), prepare: BigInt.asUintN(PREPARE_BITS, position) };
}

export const streamOf = (event: ServerEvent): string =>
  utf8.decode(event.getStreamIdentifier()?.getStreamName_asU8());
export const typeOf = (event: ServerEvent): string => event.getMetadataMap().get('type') ?? '';
export const revisionOf = (event: ServerEvent): number => Number(event.getStreamRevision());

/** A stream that was deleted for good takes no more events, so each later append gets a stream of this name. */
export const continuationOf = (stream: string, firstRevision: number): string => `${stream}~${firstRevision}`;

export function jsonObjectIn(bytes: Uint8Array): JsonObject | undefined {
  try {
    const value: unknown = JSON.parse(utf8.decode(bytes));
    return value instanceof Object && !Array.isArray(value) ? (value as JsonObject) : undefined;
  } catch {
    return undefined;
  }
}

/** Every release stamps its events so. Their types say nothing: a later release may have added some. */
function isStampedByKith({ version, time, commandId }: JsonObject): boolean {
  return Number.isInteger(version) && typeof commandId === 'string' && STAMPED_TIME.test(String(time));
}

/** Leaves out whatever Kith did not write. */
export function toRecords(events: readonly ServerEvent[]): StoredRecord[] {
  return events.flatMap((event) => {
    const [name, type] = [streamOf(event), typeOf(event)];
    if (name.startsWith('$') || type.startsWith('$')) return [];
    const metadata = jsonObjectIn(event.getCustomMetadata_asU8());
    const data = metadata && isStampedByKith(metadata) && jsonObjectIn(event.getData_asU8());
    if (!metadata || !data) return [];
    const [, stream = name, firstRevision = 0] = CONTINUATION.exec(name) ?? [];
    const revision = Number(firstRevision) + revisionOf(event);
    const id = event.getId()?.getString() ?? '';
    return { id, type, data, metadata, stream, revision, position: positionOf(event) };
  });
}
