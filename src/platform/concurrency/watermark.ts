interface Waiter {
  readonly level: bigint;
  finish(reached: boolean): void;
}

/** A number that only rises, and that others can wait for. */
export class Watermark {
  #level = 0n;
  readonly #waiters = new Set<Waiter>();

  get level(): bigint {
    return this.#level;
  }

  raise(level: bigint): void {
    if (level <= this.#level) return;
    this.#level = level;
    for (const waiter of this.#waiters) {
      if (waiter.level <= level) waiter.finish(true);
    }
  }

  /** Resolves to false if the time runs out or the signal fires first. */
  reaches(level: bigint, timeoutMs: number, signal?: AbortSignal): Promise<boolean> {
    if (level <= this.#level) return Promise.resolve(true);
    if (signal?.aborted) return Promise.resolve(false);
    return new Promise((resolve) => {
      const finish = (reached: boolean): void => {
        clearTimeout(timer);
        signal?.removeEventListener('abort', giveUp);
        this.#waiters.delete(waiter);
        resolve(reached);
      };
      const giveUp = (): void => finish(false);
      const timer = setTimeout(giveUp, timeoutMs);
      const waiter: Waiter = { level, finish };
      signal?.addEventListener('abort', giveUp);
      this.#waiters.add(waiter);
    });
  }
}
