import { LRUCache } from 'lru-cache';
import { type Aggregate, fold } from '../domain/schema.ts';
import { SECOND } from '../platform/clock.ts';
import type { Keys } from '../vault/keys.ts';
import { decode, keyIdsOf } from './codec.ts';
import type { Position, ReadableLog, StoredRecord } from './store.ts';

export interface Loaded<State> {
  readonly state: State;
  /** The end of the stream, as far as it had to be read. Empty only if the stream is. */
  readonly tail: readonly StoredRecord[];
}

interface Snapshot {
  readonly state: unknown;
  readonly last: Pick<StoredRecord, 'id' | 'revision'>;
  /** The keys that opened the personal fields in the state. */
  readonly keyIds: readonly string[];
}

/** A shorter stream is as quickly read whole. */
const SNAPSHOT_FROM_REVISION = 8;
const MOST_RECENT_RECORDS = 4000;

/** Loads aggregates. The state of a long stream is kept in memory, so that only its new events are read. */
export class Aggregates {
  readonly #store: ReadableLog;
  readonly #keys: Keys;
  readonly #snapshots = new LRUCache<string, Snapshot>({ max: 5000 });
  /** The ends of contested streams. Each rival looks through all that came since it began, and would read it again. */
  readonly #recent = new LRUCache<string, readonly StoredRecord[]>({
    maxSize: 5 * MOST_RECENT_RECORDS,
    sizeCalculation: (records) => records.length,
    ttl: 10 * SECOND,
  });

  constructor(store: ReadableLog, keys: Keys) {
    this.#store = store;
    this.#keys = keys;
  }

  async load<State, Event>(aggregate: Aggregate<State, Event>): Promise<Loaded<State>> {
    if (!aggregate.lastEventSuffices) return this.#loadFromSnapshot(aggregate);
    const last = await this.#store.lastOfStream(aggregate.name);
    const tail = last ? [last] : [];
    return { state: fold(aggregate, aggregate.initial, await decode(tail, this.#keys)), tail };
  }

  /** The records of a stream that lie after a position. It reads back from `tail` no further than it must. */
  async recordsAfter(tail: readonly StoredRecord[], position: Position): Promise<StoredRecord[]> {
    const lacksSome = ([first]: readonly StoredRecord[]): boolean =>
      first !== undefined && first.revision > 0 && first.position > position;
    let records = tail;
    if (lacksSome(records)) {
      const { stream } = tail[0] as StoredRecord;
      records = await this.#withRecent(stream, tail);
      while (lacksSome(records)) {
        const { revision } = records[0] as StoredRecord;
        const earlier = await this.#store.readStream(stream, Math.max(0, revision - 4 * records.length));
        if (earlier[0]?.revision === revision) break;
        records = earlier;
      }
      this.#recent.set(stream, records.slice(-MOST_RECENT_RECORDS));
    }
    return records.filter((record) => record.position > position);
  }

  async #withRecent(stream: string, tail: readonly StoredRecord[]): Promise<readonly StoredRecord[]> {
    const recent = this.#recent.get(stream) ?? [];
    const last = recent.at(-1);
    if (!last) return tail;
    const hasGap = (tail[0] as StoredRecord).revision > last.revision + 1;
    const later = hasGap ? await this.#store.readStream(stream, last.revision) : tail;
    return [...recent, ...later.filter(({ revision }) => revision > last.revision)];
  }

  async #loadFromSnapshot<State, Event>(aggregate: Aggregate<State, Event>): Promise<Loaded<State>> {
    // One stream can be folded in more than one way.
    const name = `${aggregate.name} ${aggregate.evolve}`;
    const snapshot = this.#snapshots.get(name);
    const tail = await this.#store.readStream(aggregate.name, snapshot?.last.revision);
    if (snapshot && !(await this.#stillHolds(snapshot, tail))) {
      this.#snapshots.delete(name);
      return this.#loadFromSnapshot(aggregate);
    }

    const unread = snapshot ? tail.slice(1) : tail;
    const keys = await this.#keys.read(keyIdsOf(unread));
    const events = await decode(unread, { read: async () => keys });
    const state = fold(aggregate, snapshot ? (snapshot.state as State) : aggregate.initial, events);
    const last = unread.at(-1);
    if (last && last.revision >= SNAPSHOT_FROM_REVISION) {
      const keyIds = [...new Set([...(snapshot?.keyIds ?? []), ...keys.keys()])];
      this.#snapshots.set(name, { state, last: { id: last.id, revision: last.revision }, keyIds });
    }
    return { state, tail };
  }

  async #stillHolds({ last, keyIds }: Snapshot, tail: readonly StoredRecord[]): Promise<boolean> {
    return tail[0]?.id === last.id && (await this.#keys.read(keyIds)).size === keyIds.length;
  }
}
