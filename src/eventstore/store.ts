import { Unavailable } from '../platform/errors.ts';

/** A place in the log. Positions increase but may skip: compare them, never count with them. */
export type Position = bigint;

/** The position before every event. */
export const START: Position = 0n;
/** The revision of a stream that has no events. Its first event gets revision 0. */
export const NO_STREAM = -1;
/** The most that one append may hold, as in EventStoreDB. */
export const MAX_APPEND_BYTES = 1024 * 1024;

export type JsonObject = Readonly<Record<string, unknown>>;

export interface NewRecord {
  readonly id: string;
  readonly type: string;
  readonly data: JsonObject;
  readonly metadata: JsonObject;
}

export interface StoredRecord extends NewRecord {
  readonly stream: string;
  readonly revision: number;
  readonly position: Position;
}

/** The log. It offers only what both EventStoreDB and Postgres can do. An outage is thrown within seconds. */
export interface EventStore {
  /**
   * Appends all of the records or none, and gives the position of the last. Repeating an append (the same
   * ids at the same revision) succeeds without writing. Throws `WrongRevision` or `AppendTooLarge`.
   */
  append(stream: string, expectedRevision: number, records: readonly NewRecord[]): Promise<Position>;
  /** From the first record, or from the one with that revision. */
  readStream(stream: string, fromRevision?: number): Promise<StoredRecord[]>;
  lastOfStream(stream: string): Promise<StoredRecord | undefined>;
  /** The next records after a position, in order. Fewer than `limit` means that the head was reached. */
  readAll(after: Position, limit: number): Promise<StoredRecord[]>;
  /** Every record after a position, present and future, in order, in non-empty batches, until aborted. */
  follow(after: Position, signal: AbortSignal): AsyncIterable<StoredRecord[]>;
  /** The position of the last record, or `START`. */
  head(): Promise<Position>;
  /** Whether a record lies at exactly this position. */
  holds(position: Position): Promise<boolean>;
  /** Whatever makes the store forget records, in sentences for the operator. It may read the whole log. */
  hazards(): Promise<string[]>;
  stop(): Promise<void>;
}

export type ReadableLog = Omit<EventStore, 'append'>;
export const WRITABLE_LOG: unique symbol = Symbol('the writable log');

/** How many records a batch from `follow` holds at most. */
export const BATCH_SIZE = 1000;

/** The store cannot be used until an operator has acted, so waiting for it is in vain. */
export class Misconfigured extends Unavailable {}

export class LogIsOlder extends Misconfigured {
  constructor() {
    super(
      'The event log lacks events that Kith has already read: it was put back to an older copy. ' +
        'Put the newer copy back. Or, to go on without those events, stop Kith and run "kith projections rewind".',
    );
  }
}

export class WrongRevision extends Error {
  constructor(stream: string, expectedRevision: number) {
    super(`Stream ${stream} is not at revision ${expectedRevision}.`);
  }
}

export class AppendTooLarge extends Error {
  constructor(stream: string) {
    super(`An append to ${stream} is over the limit of ${MAX_APPEND_BYTES} bytes.`);
  }
}
