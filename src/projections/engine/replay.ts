import type { Recorded } from '../../domain/events.ts';
import { decode } from '../../eventstore/codec.ts';
import {
  BATCH_SIZE,
  type Position,
  type ReadableLog,
  START,
  type StoredRecord,
} from '../../eventstore/store.ts';
import { SECOND } from '../../platform/clock.ts';
import { allEnded } from '../../platform/concurrency/background.ts';
import { errorMessage, isOutage, OperatorError } from '../../platform/errors.ts';
import type { Database, Queryable } from '../../platform/postgres/database.ts';
import { Keys } from '../../vault/keys.ts';
import type { Vault } from '../../vault/vault.ts';
import type { Checkpoint } from './checkpoints.ts';
import { commitUpToFault } from './faults.ts';

export interface ReplayParts {
  readonly db: Database;
  readonly store: ReadableLog;
  readonly vault: Vault;
}

export interface Progress {
  readonly group: string;
  /** How many events have been replayed for this group. */
  readonly events: number;
  /** From 0 to 1. */
  readonly fraction: number;
  readonly secondsLeft: number;
}

export interface ProgressOptions {
  readonly signal?: AbortSignal;
  readonly onProgress?: (progress: Progress) => void;
}

interface Plan extends ProgressOptions {
  readonly group: string;
  readonly store: ReadableLog;
  readonly keys: Pick<Keys, 'read'>;
  apply(events: readonly Recorded[], eventsBefore: number): Promise<void>;
  /** Each `apply` is a transaction of its own, so a failed batch can be tried in parts to find the fault. */
  readonly isAtomic?: boolean;
}

interface Page {
  readonly records: StoredRecord[];
  /** Missing if one of the records cannot be decoded. */
  readonly events: Recorded[] | undefined;
  readonly isLast: boolean;
}

/** The vault as `db` sees it. The service's own keys will not do: they remember destroyed ones for a while. */
export function freshKeys(db: Queryable, { keyring }: Vault): Keys {
  return new Keys(db, keyring);
}

/** Goes through the log from its start. It holds two pages at most: one being applied, one being read. */
export class Replay {
  readonly #plan: Plan;
  readonly #started = performance.now();
  #reached: Checkpoint = { position: START, eventCount: 0 };
  #first: Position | undefined;

  constructor(plan: Plan) {
    this.#plan = plan;
  }

  get reached(): Checkpoint {
    return this.#reached;
  }

  /** `companions` stand where this one does and go along, so that the log is read and decrypted once for all. */
  async advanceTo(target: Position, companions: readonly Replay[] = []): Promise<void> {
    if (this.#reached.position >= target) return;
    let page: Page | undefined = await this.#read(this.#reached.position, target);
    while (page) {
      this.#plan.signal?.throwIfAborted();
      const last: StoredRecord | undefined = page.records.at(-1);
      if (!last) return;
      const current: Page = page;
      const applying = allEnded([this, ...companions].map((replay) => replay.#apply(current)));
      const reading: Promise<Page> | undefined = page.isLast ? undefined : this.#read(last.position, target);
      await Promise.allSettled([applying, reading]);
      await applying;
      this.#report(target);
      page = await reading;
    }
  }

  async #read(after: Position, target: Position): Promise<Page> {
    const { store, keys } = this.#plan;
    const found = await store.readAll(after, BATCH_SIZE);
    const end = found.findIndex((record) => record.position > target);
    const records = end === -1 ? found : found.slice(0, end);
    const events = await decode(records, keys).catch(() => undefined);
    return { records, events, isLast: records.length < BATCH_SIZE };
  }

  async #apply({ records, events }: Page): Promise<void> {
    const { keys, apply, isAtomic } = this.#plan;
    this.#first ??= records[0]?.position;
    const commit = async (batch: StoredRecord[]): Promise<void> => {
      const { position, eventCount } = this.#reached;
      await apply((batch === records && events) || (await decode(batch, keys)), eventCount);
      this.#reached = { position: batch.at(-1)?.position ?? position, eventCount: eventCount + batch.length };
    };
    if (isAtomic) return commitUpToFault(records, commit);
    await commit(records).catch((cause: unknown) => {
      if (isOutage(cause)) throw cause;
      const range = `${records[0]?.position} to ${records.at(-1)?.position}`;
      throw new OperatorError(`Could not apply an event at positions ${range}: ${errorMessage(cause)}`, {
        cause,
      });
    });
  }

  /** Positions stand in for a count, which no store gives cheaply. They grow about evenly. */
  #report(target: Position): void {
    const { group, onProgress } = this.#plan;
    const { position, eventCount } = this.#reached;
    const before = (this.#first ?? START) - 1n;
    const fraction = Number(position - before) / Number(target - before);
    const seconds = (performance.now() - this.#started) / SECOND;
    onProgress?.({
      group,
      events: eventCount,
      fraction,
      secondsLeft: Math.round(seconds / fraction - seconds),
    });
  }
}
