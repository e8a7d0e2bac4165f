import { setMaxListeners } from 'node:events';
import { pause } from '../../platform/concurrency/background.ts';
import { Unavailable } from '../../platform/errors.ts';
import { type Position, START } from '../store.ts';
import type { Address } from './address.ts';
import type { ReadRequest } from './client.ts';
import type { Connection } from './connection.ts';
import { isLasting, LeaderSearch } from './leader.ts';
import type { ServerEvent } from './records.ts';

export interface Limits {
  /** How long a node may stay silent on a call. */
  readonly timeoutMs: number;
  /** How long a call waits for there to be a leader that answers. */
  readonly maxWaitMs: number;
}

const RETRY_PAUSE_MS = 50;
/** Once an outage has outlasted `maxWaitMs`, a call waits only this long, so that callers do not pile up. */
const SHORT_WAIT_MS = 500;

/** The server as the store sees it: a connection to the leader, which is sought anew whenever it has closed. */
export class Server {
  readonly address: Address;
  readonly #limits: Limits;
  readonly #stopping = new AbortController();
  readonly stopped: AbortSignal = this.#stopping.signal;
  #connection: Connection | undefined;
  #search: LeaderSearch | undefined;
  #leaderlessSince: number | undefined;
  #newest: Position = START;
  /** What was learnt from one leader need not hold for the next. */
  leadersFound = 0;

  constructor(address: Address, limits: Limits) {
    this.address = address;
    this.#limits = limits;
    setMaxListeners(0, this.stopped);
  }

  /** From now on, a server that lacks this position is refused. */
  saw(position: Position = START): void {
    if (position > this.#newest) this.#newest = position;
  }

  /** Repeats a call through an election, but gives up at once on a server that is down or set up wrongly. */
  async run<Result>(repeatable: (connection: Connection) => Promise<Result>): Promise<Result> {
    const giveUpAt = (this.#leaderlessSince ?? performance.now()) + this.#limits.maxWaitMs;
    for (;;) {
      const current = this.#connection;
      const leader = current && !current.closed.aborted ? current : await this.#nextLeader(giveUpAt);
      try {
        return await repeatable(leader);
      } catch (error) {
        if (isLasting(error) || performance.now() > giveUpAt) throw error;
      }
      await pause(RETRY_PAUSE_MS, this.stopped);
    }
  }

  leader(): Promise<Connection> {
    return this.run(async (connection) => connection);
  }

  read(request: ReadRequest): Promise<ServerEvent[]> {
    return this.run((connection) => connection.read(request));
  }

  stop(): void {
    this.#stopping.abort(new Unavailable('The event store has been stopped.'));
    this.#search?.end(this.stopped.reason);
    this.#connection?.close(this.stopped.reason);
  }

  #nextLeader(giveUpAt: number): Promise<Connection> {
    this.stopped.throwIfAborted();
    const search = this.#search ?? this.#startSearch();
    return new Promise((resolve, reject) => {
      const wait = Math.max(giveUpAt - performance.now(), SHORT_WAIT_MS);
      const timer = setTimeout(() => reject(search.failure), wait);
      void search.found.then(resolve, reject).finally(() => clearTimeout(timer));
    });
  }

  #startSearch(): LeaderSearch {
    const search = new LeaderSearch(this.address, this.#limits.timeoutMs, this.#newest);
    const timer = setTimeout(() => search.end(), this.#limits.maxWaitMs);
    const ended = (leader?: Connection): void => {
      clearTimeout(timer);
      this.#search = undefined;
      this.#connection = leader;
      if (this.stopped.aborted) leader?.close(this.stopped.reason);
      else leader?.keepProbing();
      if (!leader) return;
      this.#leaderlessSince = undefined;
      this.leadersFound++;
    };
    search.found.then(ended, () => ended());
    this.#leaderlessSince ??= performance.now();
    this.#search = search;
    return search;
  }
}
