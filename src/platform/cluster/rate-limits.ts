import { RateLimiterMemory, RateLimiterRedis } from 'rate-limiter-flexible';
import type { RedisLink } from '../redis/client.ts';

export interface Bucket {
  readonly name: string;
  readonly limit: number;
  readonly seconds: number;
}

export interface Allowance {
  readonly isAllowed: boolean;
  readonly limit: number;
  readonly remaining: number;
  readonly secondsLeft: number;
}

export class RateLimited extends Error {
  readonly retryAfter: number;

  constructor({ secondsLeft }: Allowance, cause = 'Too many requests.') {
    super(`${cause} Try again in ${secondsLeft} seconds.`);
    this.retryAfter = secondsLeft;
  }
}

interface Counter {
  readonly own: RateLimiterMemory;
  readonly shared: RateLimiterRedis | undefined;
}

/**
 * Counts uses in fixed windows. The limit is given with each use, so a changed one holds at once.
 * With Redis a node still counts its own share, and goes by that while Redis is away.
 */
export class RateLimits {
  readonly #counters = new Map<string, Counter>();
  readonly #redis: RedisLink | undefined;

  constructor(redis?: RedisLink) {
    this.#redis = redis;
  }

  async use(bucket: Bucket, who: string): Promise<Allowance> {
    const { own, shared } = this.#counter(bucket);
    const here = await own.penalty(who);
    const { consumedPoints, msBeforeNext } = shared ? await shared.penalty(who).catch(() => here) : here;
    return {
      isAllowed: consumedPoints <= bucket.limit,
      limit: bucket.limit,
      remaining: Math.max(bucket.limit - consumedPoints, 0),
      secondsLeft: Math.max(Math.ceil(msBeforeNext / 1000), 1),
    };
  }

  async require(bucket: Bucket, who: string): Promise<void> {
    const allowance = await this.use(bucket, who);
    if (!allowance.isAllowed) throw new RateLimited(allowance);
  }

  async reset(bucket: Bucket, who: string): Promise<void> {
    const { own, shared } = this.#counter(bucket);
    await own.delete(who);
    await shared?.delete(who).catch(() => undefined);
  }

  #counter({ name, seconds }: Bucket): Counter {
    const known = this.#counters.get(name);
    if (known) return known;
    const window = { points: 1, duration: seconds };
    const redis = this.#redis;
    const counter = {
      own: new RateLimiterMemory({ ...window, keyPrefix: name }),
      shared:
        redis &&
        new RateLimiterRedis({
          ...window,
          keyPrefix: `${redis.prefix}limit:${name}`,
          storeClient: redis.commands,
        }),
    };
    this.#counters.set(name, counter);
    return counter;
  }
}
