import { setTimeout as sleep } from 'node:timers/promises';

/** Lets events that come close together be told as one. */
export class Coalescer<Item> {
  readonly #windowMs: number;
  readonly #gathering = new Map<string, Item[]>();

  constructor(windowMs: number) {
    this.#windowMs = windowMs;
  }

  /** The first caller with a key gets all that is added under it within the window. The others get nothing. */
  async gather(key: string, item: Item): Promise<Item[]> {
    if (this.#gathering.get(key)?.push(item)) return [];
    const items = [item];
    this.#gathering.set(key, items);
    await sleep(this.#windowMs);
    this.#gathering.delete(key);
    return items;
  }
}
