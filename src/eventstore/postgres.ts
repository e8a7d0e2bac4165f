import { LRUCache } from 'lru-cache';
import { IDLE_POLL_MS } from '../platform/concurrency/activity.ts';
import { batched } from '../platform/concurrency/batched.ts';
import { Watermark } from '../platform/concurrency/watermark.ts';
import { type Database, onlyRow, sql } from '../platform/postgres/database.ts';
import { lookup, lookupOne } from '../platform/postgres/lookup.ts';
import { type Wakeups, wakeOthers } from '../platform/postgres/wakeups.ts';
import {
  AppendTooLarge,
  BATCH_SIZE,
  type EventStore,
  LogIsOlder,
  MAX_APPEND_BYTES,
  type NewRecord,
  type Position,
  type StoredRecord,
  WrongRevision,
} from './store.ts';

type EventRow = Omit<StoredRecord, 'position'> & { position: number };

type NewRow = Pick<StoredRecord, 'stream' | 'revision' | 'id' | 'type'> & Record<'data' | 'metadata', string>;

interface Append {
  readonly stream: string;
  readonly rows: readonly NewRow[];
}

/** Appends that share a commit share every later step too: projecting, answering and reacting. */
const GATHER_MS = 5;
const POLL_MS = 500;
const REMEMBERED_BYTES = 500_000;
const WAKEUP_TOPIC = 'log';

const streamRows = lookup<{ stream: string; from: number }, EventRow>(
  { stream: 'text', from: 'int' },
  ({ stream, from }) =>
    sql`select * from events where stream = ${stream} and revision >= ${from} order by revision`,
);

const lastStreamRow = lookupOne<{ stream: string }, EventRow>(
  { stream: 'text' },
  ({ stream }) => sql`select * from events where stream = ${stream} order by revision desc limit 1`,
);

function toRecord({ position, stream, revision, id, type, data, metadata }: EventRow): StoredRecord {
  return { position: BigInt(position), stream, revision, id, type, data, metadata };
}

/** The log in one Postgres table. Appends made at the same time share a commit. */
export class PostgresEventStore implements EventStore {
  readonly #db: Database;
  readonly #knownHead = new Watermark();
  /** What this process wrote last, by position, so that its followers need not read it back. */
  readonly #lastWritten = new LRUCache<Position, NewRow>({
    maxSize: REMEMBERED_BYTES,
    sizeCalculation: ({ data, metadata }) => data.length + metadata.length,
    ttl: POLL_MS,
  });
  readonly #commit = batched((appends: Append[]) => this.#commitTogether(appends), GATHER_MS);
  #writing: Promise<unknown> = Promise.resolve();

  constructor(db: Database, wakeups: Wakeups) {
    this.#db = db;
    // News of this process's own commit can come before its answer, and would send followers to read it back.
    wakeups.on(WAKEUP_TOPIC, (position) => void this.#writing.then(() => this.#knownHead.raise(position)));
  }

  async append(stream: string, expected: number, records: readonly NewRecord[]): Promise<Position> {
    const rows = records.map(({ id, type, data, metadata }, index) => ({
      stream,
      expected,
      revision: expected + 1 + index,
      id,
      type,
      data: JSON.stringify(data),
      metadata: JSON.stringify(metadata),
    }));
    const bytes = rows.reduce((sum, row) => sum + Buffer.byteLength(row.data + row.metadata), 0);
    if (bytes > MAX_APPEND_BYTES) throw new AppendTooLarge(stream);
    return (await this.#commit({ stream, rows })) ?? this.#positionIfRepeated(stream, expected, records);
  }

  async readStream(stream: string, fromRevision = 0): Promise<StoredRecord[]> {
    return (await streamRows(this.#db, { stream, from: fromRevision })).map(toRecord);
  }

  async lastOfStream(stream: string): Promise<StoredRecord | undefined> {
    const row = await lastStreamRow(this.#db, { stream });
    return row && toRecord(row);
  }

  async readAll(after: Position, limit: number): Promise<StoredRecord[]> {
    const rows = await this.#db.query<EventRow>(
      sql`select * from events where position > ${after} order by position limit ${limit}`,
    );
    return rows.map(toRecord);
  }

  async *follow(after: Position, signal: AbortSignal): AsyncIterable<StoredRecord[]> {
    let position = after;
    let readAhead: Promise<StoredRecord[]> | undefined;
    while (!signal.aborted) {
      const records = await (readAhead ?? this.#nextAfter(position));
      position = records.at(-1)?.position ?? position;
      // A follower that is behind works on one batch while the next is read.
      readAhead = records.length === BATCH_SIZE ? this.#nextAfter(position) : undefined;
      readAhead?.catch(() => undefined);
      if (records.length > 0) yield records;
      const pollMs = this.#db.activity.isIdle ? IDLE_POLL_MS : POLL_MS;
      if (records.length < BATCH_SIZE) await this.#knownHead.reaches(position + 1n, pollMs, signal);
    }
  }

  async head(): Promise<Position> {
    const head = await onlyRow<{ position: number }>(this.#db, sql`select position from log_head`);
    return BigInt(head.position);
  }

  async holds(position: Position): Promise<boolean> {
    // A position from EventStoreDB is too large for the column.
    if (position > (await this.head())) return false;
    const isHeld = (await this.#db.query(sql`select from events where position = ${position}`)).length > 0;
    if (isHeld) this.#knownHead.raise(position);
    return isHeld;
  }

  async hazards(): Promise<string[]> {
    return [];
  }

  /** The connections belong to the database, which outlives the store. */
  async stop(): Promise<void> {}

  async #nextAfter(after: Position): Promise<StoredRecord[]> {
    const records: StoredRecord[] = [];
    for (let position = after + 1n; records.length < BATCH_SIZE; position++) {
      const row = this.#lastWritten.get(position);
      if (!row) break;
      const { stream, revision, id, type } = row;
      records.push({
        position,
        stream,
        revision,
        id,
        type,
        data: JSON.parse(row.data),
        metadata: JSON.parse(row.metadata),
      });
    }
    return records.length > 0 ? records : this.readAll(after, BATCH_SIZE);
  }

  /** Gives each append its last position, or nothing if its stream was at another revision. */
  async #commitTogether(appends: Append[]): Promise<(Position | undefined)[]> {
    const positions = new Map<Append, Position | undefined>();
    while (positions.size < appends.length) {
      // A second append to one stream must see the outcome of the first, so it waits for the next commit.
      const round = new Map<string, Append>();
      for (const append of appends) {
        if (!positions.has(append) && !round.has(append.stream)) round.set(append.stream, append);
      }
      const writing = this.#write(round);
      this.#writing = writing.catch(() => undefined);
      const written = await writing;
      for (const [stream, append] of round) positions.set(append, written.get(stream));
    }
    return appends.map((append) => positions.get(append));
  }

  async #write(round: Map<string, Append>): Promise<Map<string, Position>> {
    const rows = [...round.values()].flatMap((append) => append.rows);
    const known = this.#knownHead.level;
    const written = await this.#db.query<{ stream: string; position: number }>(sql`
      select stream, last_position as position, ${wakeOthers(WAKEUP_TOPIC, sql`max(last_position) over ()`)}
      from append_events(${JSON.stringify(rows)}) where (select position from log_head) >= ${known}`);
    if (written.length === 0 && (await this.head()) < known) throw new LogIsOlder();
    for (const { stream, position } of written) {
      for (const [index, row] of (round.get(stream)?.rows ?? []).toReversed().entries())
        this.#lastWritten.set(BigInt(position - index), row);
      this.#knownHead.raise(BigInt(position));
    }
    return new Map(written.map(({ stream, position }) => [stream, BigInt(position)]));
  }

  async #positionIfRepeated(
    stream: string,
    expected: number,
    records: readonly NewRecord[],
  ): Promise<Position> {
    const stored = (await this.readStream(stream, expected + 1)).slice(0, records.length);
    const last = stored.at(-1);
    if (last && records.every(({ id }, index) => stored[index]?.id === id)) return last.position;
    throw new WrongRevision(stream, expected);
  }
}
