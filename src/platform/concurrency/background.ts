import { setTimeout as sleep } from 'node:timers/promises';
import { isOutage } from '../errors.ts';
import type { Logger } from '../logger.ts';

export interface Stoppable {
  stop(): Promise<void>;
}

const FIRST_RETRY_MS = 50;
const LONGEST_RETRY_MS = 2000;

/** Waits, or returns early when the signal fires. */
export async function pause(milliseconds: number, signal: AbortSignal): Promise<void> {
  await sleep(milliseconds, undefined, { signal }).catch(() => undefined);
}

/** Stops waiting for the work, which goes on, and throws when the signal fires. */
export function unlessAborted<Result>(work: Promise<Result>, signal: AbortSignal): Promise<Result> {
  return new Promise((resolve, reject) => {
    const abort = (): void => reject(signal.reason);
    if (signal.aborted) abort();
    signal.addEventListener('abort', abort);
    void work.then(resolve, reject).finally(() => signal.removeEventListener('abort', abort));
  });
}

/** Like `Promise.all`, except that it throws only once none is running any more. */
export async function allEnded(tasks: readonly unknown[]): Promise<void> {
  await Promise.allSettled(tasks);
  await Promise.all(tasks);
}

/** Runs `work` again whenever it ends, backing off while it fails, until stopped. */
export function keepRunning(
  name: string,
  logger: Logger,
  work: (signal: AbortSignal) => Promise<void>,
): Stoppable {
  const controller = new AbortController();
  const { signal } = controller;

  async function loop(): Promise<void> {
    let delay = FIRST_RETRY_MS;
    while (!signal.aborted) {
      const started = performance.now();
      try {
        await work(signal);
      } catch (error) {
        if (signal.aborted) return;
        logger[isOutage(error) ? 'warn' : 'error'](
          { err: error, task: name },
          `${name} failed and will retry`,
        );
      }
      const ranForLong = performance.now() - started > LONGEST_RETRY_MS;
      delay = ranForLong ? FIRST_RETRY_MS : Math.min(delay * 2, LONGEST_RETRY_MS);
      await pause(delay, signal);
    }
  }

  const finished = loop();
  return {
    async stop(): Promise<void> {
      controller.abort();
      await finished;
    },
  };
}

/** Stops what it was given in reverse order, so that nothing outlives what it depends on. */
export class Shutdown implements Stoppable {
  readonly #parts: Stoppable[] = [];

  add<Part extends Stoppable>(part: Part): Part {
    this.#parts.push(part);
    return part;
  }

  async stop(): Promise<void> {
    const failures: unknown[] = [];
    for (const part of this.#parts.splice(0).reverse()) {
      await part.stop().catch((error: unknown) => failures.push(error));
    }
    if (failures.length > 0) throw failures[0];
  }
}
