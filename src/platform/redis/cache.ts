import { type Cache, inProcessCache } from '../cluster/cache.ts';
import type { RedisLink } from './client.ts';

/** While Redis is away, each node keeps entries for itself. */
export function redisCache({ commands, prefix }: RedisLink): Cache {
  const own = inProcessCache();
  const shared = (key: string): string => `${prefix}cache:${key}`;
  return {
    get: <Value extends object>(key: string) =>
      commands.get(shared(key)).then(
        (json) => (json === null ? undefined : (JSON.parse(json) as Value)),
        () => own.get<Value>(key),
      ),
    async set(key, value, cost): Promise<void> {
      await commands
        .set(shared(key), JSON.stringify(value), 'PX', cost.ttlMs)
        .catch(() => own.set(key, value, cost));
    },
  };
}
