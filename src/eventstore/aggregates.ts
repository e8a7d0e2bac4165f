import { LRUCache } from 'lru-cache';
import { type Aggregate, fold } from '../domain/schema.ts';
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

/** Loads aggregates. The state of a long stream is kept in memory, so that only its new events are read. */
export class Aggregates {
  readonly #store: ReadableLog;
  readonly #keys: Keys;
  readonly #snapshots = new LRUCache<string, Snapshot>({ max: 5000 });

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

/** The records of a stream that lie after a position. It reads back from `tail` no further than it must. */
export async function recordsAfter(
  store: ReadableLog,
  tail: readonly StoredRecord[],
  position: Position,
): Promise<StoredRecord[]> {
  let records = tail;
  for (let [first] = records; first && first.revision > 0 && first.position > position; [first] = records) {
    const earlier = await store.readStream(first.stream, Math.max(0, first.revision - 4 * records.length));
    if (earlier[0]?.revision === first.revision) break;
    records = earlier;
  }
  return records.filter((record) => record.position > position);
}
