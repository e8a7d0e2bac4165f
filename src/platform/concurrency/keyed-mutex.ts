/** Runs work that shares a key one piece at a time, in the order asked, within this process. */
export class KeyedMutex {
  readonly #queues = new Map<string, { last: Promise<unknown>; length: number }>();

  /** How many pieces of work are running or waiting under a key. */
  queueLength(key: string): number {
    return this.#queues.get(key)?.length ?? 0;
  }

  async run<Result>(key: string, work: () => Promise<Result>): Promise<Result> {
    const queue = this.#queues.get(key) ?? { last: Promise.resolve(), length: 0 };
    const turn = queue.last.then(work, work);
    this.#queues.set(key, Object.assign(queue, { last: turn, length: queue.length + 1 }));
    try {
      return await turn;
    } finally {
      if (--queue.length === 0) this.#queues.delete(key);
    }
  }
}
