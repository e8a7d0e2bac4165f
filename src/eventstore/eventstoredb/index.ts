import {
  type EventStoreDBClient,
  MaxAppendSizeExceededError,
  type ReadAllOptions,
  type ReadStreamOptions,
  type ResolvedEvent,
  type StreamingRead,
  StreamNotFoundError,
  WrongExpectedVersionError,
} from '@eventstore/db-client';
import type { Logger } from '../../platform/logger.ts';
import {
  AppendTooLarge,
  BATCH_SIZE,
  type EventStore,
  type NewRecord,
  NO_STREAM,
  type Position,
  START,
  type StoredRecord,
  WrongRevision,
} from '../store.ts';
import { follow } from './follow.ts';
import { pack, positionOf, toEvents, toRecords, unpack } from './records.ts';
import { Server } from './server.ts';

export interface EventStoreDbOptions {
  /** How long the server may stay silent on a call. */
  readonly timeoutMs?: number;
}

/** A little over the two seconds after which the server itself gives up on a write. */
const DEFAULT_TIMEOUT_MS = 2500;
/** The last event is nearly always one of ours, so the search for the head starts small. */
const FIRST_HEAD_PAGE = 4;

/** The log in EventStoreDB. Every call goes to the leader, since a follower may be behind. */
export class EventStoreDbStore implements EventStore {
  readonly #server: Server;
  readonly #logger: Logger;
  readonly #timeoutMs: number;

  constructor(url: string, logger: Logger, { timeoutMs = DEFAULT_TIMEOUT_MS }: EventStoreDbOptions = {}) {
    this.#server = new Server(url, timeoutMs);
    this.#logger = logger;
    this.#timeoutMs = timeoutMs;
  }

  /** Safe to retry: the server takes the same ids at the same revision as done. */
  async append(stream: string, expected: number, records: readonly NewRecord[]): Promise<Position> {
    const events = toEvents(stream, records);
    const expectedRevision = expected === NO_STREAM ? 'no_stream' : BigInt(expected);
    const options = { expectedRevision, deadline: this.#timeoutMs, requiresLeader: true } as const;
    const { success, position } = await this.#server
      .run((client) => client.appendToStream(stream, events, options))
      .catch((error: unknown) => {
        if (error instanceof WrongExpectedVersionError) throw new WrongRevision(stream, expected);
        throw error instanceof MaxAppendSizeExceededError ? new AppendTooLarge(stream) : error;
      });
    // An address with throwOnAppendFailure=false turns the error into this flag.
    if (!success) throw new WrongRevision(stream, expected);
    if (position) return pack(position);

    // The answer to a repeat may have no position.
    const fromRevision = BigInt(expected + records.length);
    const [last] = await this.#readStream(stream, { fromRevision, maxCount: 1 });
    if (!last) throw new WrongRevision(stream, expected);
    return positionOf(last);
  }

  async readStream(stream: string, fromRevision = 0): Promise<StoredRecord[]> {
    return toRecords(await this.#readStream(stream, { fromRevision: BigInt(fromRevision) }));
  }

  async lastOfStream(stream: string): Promise<StoredRecord | undefined> {
    const last = await this.#readStream(stream, { direction: 'backwards', fromRevision: 'end', maxCount: 1 });
    if (last.length === 0) return undefined;
    return toRecords(last)[0] ?? (await this.readStream(stream)).at(-1);
  }

  async readAll(after: Position, limit: number): Promise<StoredRecord[]> {
    const records: StoredRecord[] = [];
    let position = after;
    let wanted = limit;
    while (records.length < limit) {
      // A forward read starts at its position, not after it.
      const maxCount = Math.min(wanted, BATCH_SIZE) + 1;
      const page = await this.#readAll({ fromPosition: unpack(position), maxCount });
      records.push(...toRecords(page).filter((record) => record.position > position));
      if (page.length < maxCount) break;
      position = positionOf(page.at(-1) as ResolvedEvent);
      wanted *= 4;
    }
    return records.slice(0, limit);
  }

  follow(after: Position, signal: AbortSignal): AsyncIterable<StoredRecord[]> {
    return follow(this.#server, after, signal, this.#logger);
  }

  /** Only a position that `follow` will reach: whoever waited for that of a system event would hang. */
  async head(): Promise<Position> {
    let fromPosition: ReadAllOptions['fromPosition'] = 'end';
    for (let maxCount = FIRST_HEAD_PAGE; ; maxCount = Math.min(maxCount * 4, BATCH_SIZE)) {
      const page = await this.#readAll({ direction: 'backwards', fromPosition, maxCount });
      const [last] = toRecords(page);
      if (last || page.length < maxCount) return last?.position ?? START;
      fromPosition = unpack(positionOf(page.at(-1) as ResolvedEvent));
    }
  }

  async stop(): Promise<void> {
    this.#server.stop();
  }

  #readAll(options: ReadAllOptions): Promise<ResolvedEvent[]> {
    return this.#read((client) => client.readAll({ ...options, requiresLeader: true }));
  }

  #readStream(stream: string, options: ReadStreamOptions): Promise<ResolvedEvent[]> {
    return this.#read((client) => client.readStream(stream, { ...options, requiresLeader: true }));
  }

  #read(open: (client: EventStoreDBClient) => StreamingRead<ResolvedEvent>): Promise<ResolvedEvent[]> {
    return this.#server.run(async (client, heard) => {
      const events: ResolvedEvent[] = [];
      try {
        for await (const event of open(client)) {
          events.push(event);
          heard();
        }
      } catch (error) {
        if (!(error instanceof StreamNotFoundError)) throw error;
      }
      return events;
    });
  }
}
