import { MINUTE, SECOND } from '../platform/clock.ts';
import { pause } from '../platform/concurrency/background.ts';
import { errorMessage, Unavailable } from '../platform/errors.ts';
import type { Logger } from '../platform/logger.ts';
import { Misconfigured, type ReadableLog } from './store.ts';

/** Waits a while for a store that may still be starting. A fault in the set-up is thrown at once. */
export async function untilStoreAnswers(
  store: ReadableLog,
  logger: Logger,
  signal: AbortSignal,
  maxWaitMs: number = MINUTE,
): Promise<void> {
  const giveUpAt = performance.now() + maxWaitMs;
  let said = '';
  for (; ; await pause(SECOND / 2, signal)) {
    signal.throwIfAborted();
    try {
      await store.head();
      return;
    } catch (error) {
      const mayPass = error instanceof Unavailable && !(error instanceof Misconfigured);
      if (!mayPass || performance.now() > giveUpAt) throw error;
      if (said !== errorMessage(error)) logger.warn(`${errorMessage(error)} Kith waits for up to a minute.`);
      said = errorMessage(error);
    }
  }
}
