import type pg from 'pg';
import { SECOND } from '../clock.ts';
import { keepRunning, pause, type Stoppable } from '../concurrency/background.ts';
import { OperatorError } from '../errors.ts';
import type { Logger } from '../logger.ts';
import { untilAborted, withConnectionUntil } from '../postgres/connection.ts';

/** The database needs a moment to notice that a killed process has gone. */
const TIMEOUT_MS = 2 * SECOND;
const POLL_MS = 50;

async function takeLock(client: pg.Client, hasRedis: boolean, ended: AbortSignal): Promise<void> {
  const attempt = `select pg_try_advisory_lock${hasRedis ? '_shared' : ''}(hashtext('serving')) as taken`;
  const deadline = performance.now() + TIMEOUT_MS;
  while (!(await client.query(attempt)).rows[0].taken) {
    if (performance.now() > deadline) {
      throw new OperatorError(
        `Another node is already serving from this database${hasRedis ? ', without Redis' : ''}. ` +
          'Several serving nodes need the same REDIS_URL, or each would keep logouts, typing, call signals, ' +
          'rate limits and feed pages to itself.',
      );
    }
    await pause(POLL_MS, ended);
  }
}

/** Nodes with Redis share the right to serve, and one without must have it alone. It ends with the process. */
export function claimServing(url: string, hasRedis: boolean, logger: Logger): Promise<Stoppable> {
  return new Promise((resolve, reject) => {
    let wasGranted = false;
    const holder = keepRunning('holding the right to serve', logger, (signal) =>
      withConnectionUntil(url, signal, async (client, ended) => {
        await takeLock(client, hasRedis, ended);
        wasGranted = true;
        resolve(holder);
        await untilAborted(ended);
      }).catch((error: unknown) => {
        if (wasGranted) throw error;
        void holder.stop().then(() => reject(error));
      }),
    );
  });
}
