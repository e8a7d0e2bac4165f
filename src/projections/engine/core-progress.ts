import { LRUCache } from 'lru-cache';
import type { Recorded } from '../../domain/events.ts';
import { decode } from '../../eventstore/codec.ts';
import { BATCH_SIZE, LogIsOlder, type Position, type ReadableLog } from '../../eventstore/store.ts';
import { MINUTE, SECOND } from '../../platform/clock.ts';
import { pause, unlessAborted } from '../../platform/concurrency/background.ts';
import { Watermark } from '../../platform/concurrency/watermark.ts';
import { Unavailable } from '../../platform/errors.ts';
import type { Wakeups } from '../../platform/postgres/wakeups.ts';
import type { Vault } from '../../vault/vault.ts';
import {
  type Follower,
  type GroupState,
  readCheckpoints,
  readPosition,
  readReactorCheckpoints,
} from './checkpoints.ts';
import { CORE } from './projection.ts';
import { requireCheckpointsInLog } from './rewind.ts';

const USUAL_WAIT_MS = SECOND;
const TIMEOUT_MS = 4 * SECOND;

/** How far the core read models have got, whichever process runs them, and the events up to there. */
export class CoreProgress {
  readonly #store: ReadableLog;
  readonly #vault: Vault;
  readonly #applied = new Watermark();
  /** The latest batches, by the position before them, so that this process's many followers share one reading. */
  readonly #recent = new LRUCache<Position, readonly Recorded[]>({
    maxSize: 5 * BATCH_SIZE,
    sizeCalculation: (events) => events.length,
    ttl: MINUTE,
  });
  readonly #reading = new Map<Position, Promise<Recorded[]>>();
  #isHalted = false;
  #isMissing = false;
  #isLogOlder = false;
  /** Never cleared: what this process has cached, and where its followers stand, is of a lost history. */
  #wasPutBack = false;
  /** The highest position that someone gave up waiting for. */
  #overdue: Position = 0n;

  constructor(store: ReadableLog, vault: Vault, wakeups: Wakeups) {
    this.#store = store;
    this.#vault = vault;
    wakeups.on(CORE, (position) => this.#applied.raise(position));
  }

  get position(): Position {
    return this.#applied.level;
  }

  /** Why writes are being refused, if they are. */
  get trouble(): string | undefined {
    if (this.#isLogOlder) return 'The event log is older than the read models ("kith doctor" has the cure)';
    if (this.#wasPutBack) return 'The database was put back to an older copy, and Kith must be restarted';
    if (this.#isMissing) return 'The read models are missing until a projector has rebuilt them';
    if (this.#isHalted) return 'The read models are halted';
    return this.position < this.#overdue ? 'The read models are far behind' : undefined;
  }

  /** Reads the state of every group, and learns the core's from it. */
  async refresh(): Promise<GroupState[]> {
    const known = this.position;
    const groups = await readCheckpoints(this.#vault.db);
    const core = groups.find(({ name }) => name === CORE);
    this.#isHalted = Boolean(core?.halt);
    this.#isMissing = !core?.isWhole;
    if (core?.isWhole && !core.halt && core.position < known) this.#wasPutBack = true;
    this.#applied.raise(core?.position ?? 0n);
    return groups;
  }

  /** Where the core stands at this moment, which this process may not have heard yet. */
  async storedPosition(): Promise<Position> {
    const position = await readPosition(this.#vault.db, CORE);
    this.#applied.raise(position);
    return position;
  }

  reactors(): Promise<Follower[]> {
    return readReactorCheckpoints(this.#vault.db);
  }

  /** Stands in for the wake-ups that get lost. */
  async poll(signal: AbortSignal): Promise<void> {
    while (!signal.aborted) {
      await this.refresh();
      await this.#vault.db.activity.pause(SECOND, signal);
    }
  }

  /** Learns whether the log still has the event at every checkpoint. */
  async checkLog(): Promise<void> {
    try {
      await requireCheckpointsInLog({ db: this.#vault.db, store: this.#store });
      this.#isLogOlder = false;
    } catch (error) {
      if (error instanceof LogIsOlder) this.#isLogOlder = true;
      throw error;
    }
  }

  async watchLog(signal: AbortSignal): Promise<void> {
    const { activity } = this.#vault.db;
    for (await pause(SECOND, signal); !signal.aborted; await activity.pause(SECOND, signal, MINUTE)) {
      // A check can take as long as an election, which a shutdown need not wait for.
      await unlessAborted(this.checkLog(), signal);
    }
  }

  /** Said before the commit, since news of that can reach the followers before it reaches the runner. */
  applying(after: Position, events: readonly Recorded[]): void {
    this.#recent.set(after, events);
  }

  advancedTo(position: Position): void {
    this.#isHalted = false;
    this.#applied.raise(position);
  }

  /** Read-your-writes: waits until the core shows a write that has been stored. */
  async shows(position: Position): Promise<void> {
    if (await this.reaches(position, USUAL_WAIT_MS)) return;
    // The core cannot move during an election. This call waits that out.
    await this.#store.head().catch(() => undefined);
    if (await this.reaches(position, TIMEOUT_MS)) return;
    if (position > this.#overdue) this.#overdue = position;
    throw new Unavailable(
      'Your change is stored, but cannot be read yet. It will appear without being sent again.',
    );
  }

  reaches(position: Position, timeoutMs: number, signal?: AbortSignal): Promise<boolean> {
    return this.#applied.reaches(position, timeoutMs, signal);
  }

  /**
   * Every event after a position, in batches, none before the core has applied it.
   * A follower that is in no hurry lets events gather for `gatherMs`, and so handles far fewer batches.
   */
  async *follow(after: Position, signal: AbortSignal, gatherMs = 0): AsyncIterable<Recorded[]> {
    let position = after;
    let isBehind = true;
    while (!signal.aborted) {
      if (!(await this.reaches(position + 1n, MINUTE, signal))) continue;
      if (gatherMs > 0 && !isBehind) await pause(gatherMs, signal);
      const level = this.position;
      const remembered = this.#rememberedAfter(position);
      const events = remembered.length > 0 ? remembered : await this.#readOnceAfter(position);
      position = events.at(-1)?.position ?? position;
      isBehind = position < level;
      yield events;
    }
  }

  #rememberedAfter(position: Position): Recorded[] {
    const events: Recorded[] = [];
    for (;;) {
      const batch = this.#recent.get(events.at(-1)?.position ?? position) ?? [];
      const last = batch.at(-1);
      if (!last || last.position > this.position || events.length + batch.length > BATCH_SIZE) return events;
      events.push(...batch);
    }
  }

  #readOnceAfter(position: Position): Promise<Recorded[]> {
    const reading =
      this.#reading.get(position) ?? this.#readAfter(position).finally(() => this.#reading.delete(position));
    this.#reading.set(position, reading);
    return reading;
  }

  async #readAfter(position: Position): Promise<Recorded[]> {
    const records = await this.#store.readAll(position, BATCH_SIZE);
    const applied = records.filter((record) => record.position <= this.position);
    if (applied.length === 0) {
      throw new Unavailable(`The log has nothing after ${position}, though the core is past it.`);
    }
    const events = await decode(applied, this.#vault.keys);
    this.#recent.set(position, events);
    return events;
  }
}
