import { LRUCache } from 'lru-cache';

/** Keeps plain JSON for a while. Anything in it may be dropped early. */
export interface Cache {
  get<Value extends object>(key: string): Promise<Value | undefined>;
  set(key: string, value: object, cost: { bytes: number; ttlMs: number }): Promise<void>;
}

const CAPACITY_BYTES = 32 * 1024 * 1024;
const ENTRY_BYTES = 300;

export function inProcessCache(): Cache {
  const entries = new LRUCache<string, object>({ maxSize: CAPACITY_BYTES });
  return {
    get: async <Value>(key: string) => entries.get(key) as Value | undefined,
    set: async (key, value, { bytes, ttlMs }) =>
      void entries.set(key, value, { size: bytes + ENTRY_BYTES, ttl: ttlMs }),
  };
}
