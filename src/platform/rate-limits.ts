import { RateLimiterMemory } from 'rate-limiter-flexible';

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

  constructor({ secondsLeft }: Allowance) {
    super(`Too many requests. Try again in ${secondsLeft} seconds.`);
    this.retryAfter = secondsLeft;
  }
}

/** Counts uses in fixed windows. The limit is given with each use, so a changed one holds at once. */
export class RateLimits {
  readonly #counters = new Map<string, RateLimiterMemory>();

  async use(bucket: Bucket, who: string): Promise<Allowance> {
    const { consumedPoints, msBeforeNext } = await this.#counter(bucket).penalty(who);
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
    await this.#counter(bucket).delete(who);
  }

  #counter({ name, seconds }: Bucket): RateLimiterMemory {
    const counter =
      this.#counters.get(name) ?? new RateLimiterMemory({ keyPrefix: name, points: 1, duration: seconds });
    this.#counters.set(name, counter);
    return counter;
  }
}
