import { KeyedMutex } from './keyed-mutex.ts';

/** Runs a few pieces of work at once. Each owner has one in line at a time, so owners take turns. */
export class Turns {
  readonly #owners = new KeyedMutex();
  readonly #waiting: (() => void)[] = [];
  #free: number;

  constructor(atOnce: number) {
    this.#free = atOnce;
  }

  take<Result>(ownerId: string, work: () => Promise<Result>): Promise<Result> {
    return this.#owners.run(ownerId, async () => {
      if (this.#free > 0) this.#free--;
      else await new Promise<void>((admit) => this.#waiting.push(admit));
      try {
        return await work();
      } finally {
        const admitNext = this.#waiting.shift();
        if (admitNext) admitNext();
        else this.#free++;
      }
    });
  }
}
