import { KeyedSemaphore } from '../concurrency/keyed-mutex.ts';
import { Unavailable } from '../errors.ts';

/** A few seconds of work for one process. A request behind more than this is better sent elsewhere. */
export const MOST_UNDER_WAY = 1000;

const AT_ONCE_PER_KEY = 12;

/** Made once, since refusing must cost far less than serving. */
export const overloaded: Unavailable = new Unavailable('The service is overloaded. Try again in a moment.');

/** Counts the requests that a node is working on, and turns away those for which it has no room. */
export class Workload {
  readonly #queues = new KeyedSemaphore(AT_ONCE_PER_KEY);
  #underWay = 0;

  get underWay(): number {
    return this.#underWay;
  }

  async carry<Result>(mayBeShed: boolean, work: () => Promise<Result>): Promise<Result> {
    if (mayBeShed && this.#underWay >= MOST_UNDER_WAY) throw overloaded;
    this.#underWay++;
    try {
      return await work();
    } finally {
      this.#underWay--;
    }
  }

  /** Requests with one key queue among themselves, so that others' do not wait behind them all. */
  inQueue<Result>(key: string | undefined, work: () => Promise<Result>): Promise<Result> {
    return key ? this.#queues.run(key, work) : work();
  }

  /** For a wait on the client within `carry`, so that slow senders cannot fill the node. */
  async setAside<Result>(wait: Promise<Result>): Promise<Result> {
    this.#underWay--;
    try {
      return await wait;
    } finally {
      this.#underWay++;
    }
  }
}
