import type { Logger } from '../../platform/logger.ts';
import {
  BATCH_SIZE,
  type EventStore,
  type NewRecord,
  NO_STREAM,
  type Position,
  START,
  type StoredRecord,
  WrongRevision,
} from '../store.ts';
import { parseAddress } from './address.ts';
import { ofAll } from './client.ts';
import { follow } from './follow.ts';
import { findHazards } from './hazards.ts';
import { continuationOf, positionOf, type ServerEvent, toRecords } from './records.ts';
import { type Limits, Server } from './server.ts';
import { Streams } from './streams.ts';
import { write } from './write.ts';

/** The server gives up on a write after two to three seconds. Kith waits longer, so silence means a lost node. */
const DEFAULT_LIMITS: Limits = { timeoutMs: 4000, maxWaitMs: 15_000 };
/** The last event is nearly always one of ours, so the search for the head starts small. */
const FIRST_HEAD_PAGE = 2;

/** The log in EventStoreDB. Every call goes to the leader, since a follower may be behind. */
export class EventStoreDbStore implements EventStore {
  readonly #server: Server;
  readonly #streams: Streams;
  readonly #logger: Logger;
  /** Nothing of Kith's lies between these, so a long run of others' events at the end is read only once. */
  #lastSearch = { head: START, end: START, leadersFound: 0 };

  constructor(url: string, logger: Logger, limits: Partial<Limits> = {}) {
    const address = parseAddress(url);
    for (const name of address.ignored) logger.warn(`The option ${name} in EVENTSTORE_URL has no effect.`);
    this.#server = new Server(address, { ...DEFAULT_LIMITS, ...limits });
    this.#streams = new Streams(this.#server, logger);
    this.#logger = logger;
  }

  async append(stream: string, expected: number, records: readonly NewRecord[]): Promise<Position> {
    let target = { stream, revision: expected };
    for (;;) {
      const written = await write(this.#server, target.stream, target.revision, records);
      if (written.outcome === 'stored' && written.position) return this.#seen(written.position);

      const later = await this.readStream(stream, expected + 1);
      const last = later[records.length - 1];
      if (last && records.every(({ id }, index) => later[index]?.id === id)) return this.#seen(last.position);
      if (later.length > 0 || target.stream !== stream) throw new WrongRevision(stream, expected);

      // Kith has written nothing since: the stream was deleted for good, or someone else added to it.
      if (written.outcome === 'deleted') {
        target = { stream: continuationOf(stream, expected + 1), revision: NO_STREAM };
      } else if (written.outcome === 'elsewhere' && written.revision > target.revision) {
        target = { stream, revision: written.revision };
      } else throw new WrongRevision(stream, expected);
    }
  }

  readStream(stream: string, fromRevision = 0): Promise<StoredRecord[]> {
    return this.#streams.read(stream, fromRevision);
  }

  lastOfStream(stream: string): Promise<StoredRecord | undefined> {
    return this.#streams.last(stream);
  }

  async readAll(after: Position, limit: number): Promise<StoredRecord[]> {
    const records: StoredRecord[] = [];
    const { head, end } = this.#searched();
    let position = after === head ? end : after;
    let wanted = limit;
    while (records.length < limit) {
      const count = Math.min(wanted, BATCH_SIZE) + 1;
      const page = await this.#server.read(ofAll('forwards', position, count));
      records.push(...toRecords(page).filter((record) => record.position > position));
      if (page.length < count) break;
      position = positionOf(page.at(-1) as ServerEvent);
      wanted *= 4;
    }
    this.#server.saw(records.at(-1)?.position);
    return records.slice(0, limit);
  }

  follow(after: Position, signal: AbortSignal): AsyncIterable<StoredRecord[]> {
    return follow(this.#server, after, signal, this.#logger);
  }

  /** Only a position that `follow` will reach: whoever waited for that of another's event would hang. */
  async head(): Promise<Position> {
    const [before, { leadersFound }] = [this.#searched(), this.#server];
    let page = await this.#server.read(ofAll('backwards', 'end', FIRST_HEAD_PAGE));
    const end = page[0] ? positionOf(page[0]) : START;
    for (;;) {
      const [own] = toRecords(page);
      const oldest = page.at(-1);
      if (own || !oldest || positionOf(oldest) <= before.end) {
        this.#lastSearch = { head: own?.position ?? before.head, end, leadersFound };
        return this.#seen(this.#lastSearch.head);
      }
      const count = Math.min(page.length * 4, BATCH_SIZE);
      page = await this.#server.read(ofAll('backwards', positionOf(oldest), count));
    }
  }

  async holds(position: Position): Promise<boolean> {
    const isHeld = await this.#server.run((connection) => connection.holds(position));
    if (isHeld) this.#seen(position);
    return isHeld;
  }

  hazards(): Promise<string[]> {
    return findHazards(this.#server);
  }

  async stop(): Promise<void> {
    this.#server.stop();
  }

  #searched(): { head: Position; end: Position } {
    const isCurrent = this.#lastSearch.leadersFound === this.#server.leadersFound;
    return isCurrent ? this.#lastSearch : { head: START, end: START };
  }

  #seen(position: Position): Position {
    this.#server.saw(position);
    return position;
  }
}
