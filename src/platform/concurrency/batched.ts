import { setTimeout as sleep } from 'node:timers/promises';

interface Waiting<Request, Result> {
  readonly request: Request;
  resolve(result: Result): void;
  reject(error: unknown): void;
}

const LARGEST_BATCH = 1000;
const BUSY_FROM = 3;
const WORTH_RUNNING_AT_ONCE = 24;

/**
 * Turns a function on many requests into one that concurrent callers use singly. One batch runs at a
 * time, and a request never joins a batch that has started, so no result is older than its call.
 * `run` answers in the order asked. While callers come several at a time, a small batch waits `gatherMs` for more.
 */
export function batched<Request, Result>(
  run: (requests: Request[]) => Promise<Result[]>,
  gatherMs = 0,
): (request: Request) => Promise<Result> {
  const queue: Waiting<Request, Result>[] = [];
  let busy = false;
  let lastSize = 0;

  async function runNextBatch(): Promise<void> {
    if (gatherMs > 0 && lastSize >= BUSY_FROM && queue.length < WORTH_RUNNING_AT_ONCE) await sleep(gatherMs);
    const batch = queue.splice(0, LARGEST_BATCH);
    lastSize = batch.length;
    try {
      const results = await run(batch.map((waiting) => waiting.request));
      for (const [index, waiting] of batch.entries()) waiting.resolve(results[index] as Result);
    } catch (error) {
      for (const waiting of batch) waiting.reject(error);
    }
    busy = queue.length > 0;
    if (busy) setImmediate(runNextBatch);
  }

  return (request) =>
    new Promise((resolve, reject) => {
      queue.push({ request, resolve, reject });
      if (!busy) setImmediate(runNextBatch);
      busy = true;
    });
}
