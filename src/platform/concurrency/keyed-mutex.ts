/** Runs work that shares a key a few pieces at a time, in the order asked, within this process. */
export class KeyedSemaphore {
  readonly #atOnce: number;
  readonly #queues = new Map<string, { waiting: (() => void)[]; length: number }>();

  constructor(atOnce: number) {
    this.#atOnce = atOnce;
  }

  /** How many pieces of work are running or waiting under a key. */
  queueLength(key: string): number {
    return this.#queues.get(key)?.length ?? 0;
  }

  async run<Result>(key: string, work: () => Promise<Result>): Promise<Result> {
    const queue = this.#queues.get(key) ?? { waiting: [], length: 0 };
    this.#queues.set(key, queue);
    if (++queue.length > this.#atOnce) await new Promise<void>((admit) => queue.waiting.push(admit));
    try {
      return await work();
    } finally {
      if (--queue.length === 0) this.#queues.delete(key);
      queue.waiting.shift()?.();
    }
  }
}

export class KeyedMutex extends KeyedSemaphore {
  constructor() {
    super(1);
  }
}
