import { keepRunning, pause, type Stoppable } from '../concurrency/background.ts';
import { errorCode } from '../errors.ts';
import type { Logger } from '../logger.ts';
import { connectionConfig, type Database, openPool } from './database.ts';

const BEAT_MS = 250;
const TIMEOUT_MS = 1250;
/** One could be this process's own stall, or the loss of that one connection. */
const MISSES_FOR_AN_OUTAGE = 2;
const TOO_MANY_CONNECTIONS = '53300';

/**
 * A database that is frozen, or behind a dead link, breaks no connection, so statements would wait on it for ever.
 * A time limit on each cannot tell that from a slow report. A trivial one on a connection of its own can.
 */
export function watchHeartbeat(db: Database, logger: Logger): Stoppable {
  const limits = { max: 1, connectionTimeoutMillis: TIMEOUT_MS, query_timeout: TIMEOUT_MS };
  const pool = openPool({ ...connectionConfig(db.url), ...limits }, logger);
  const answers = (): Promise<boolean> =>
    pool.query(';').then(
      () => true,
      (error: unknown) => errorCode(error) === TOO_MANY_CONNECTIONS,
    );

  const watching = keepRunning('watching the database', logger, async (signal) => {
    for (let misses = 0; !signal.aborted; await pause(BEAT_MS, signal)) {
      if (misses === 0 && !db.hasStatementsUnderWay) continue;
      misses = (await answers()) ? 0 : misses + 1;
      if (misses === MISSES_FOR_AN_OUTAGE) logger.warn('the database does not answer');
      db.setReachable(misses < MISSES_FOR_AN_OUTAGE);
    }
  });
  return { stop: () => watching.stop().then(() => pool.end()) };
}
