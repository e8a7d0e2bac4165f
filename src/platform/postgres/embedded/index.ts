import { setTimeout as sleep } from 'node:timers/promises';
import { keepRunning, type Stoppable } from '../../concurrency/background.ts';
import type { Logger } from '../../logger.ts';
import type { Settings } from '../../settings.ts';
import { untilAborted, withConnection, withConnectionUntil } from '../connection.ts';
import { Cluster } from './cluster.ts';

export interface EmbeddedPostgres extends Stoppable {
  readonly url: string;
}

const IN_USE = `hashtext('embedded postgres in use')`;
const START_ATTEMPTS = 10;

function answers(url: string): Promise<boolean> {
  return withConnection(url, async () => true).catch(() => false);
}

/** Another process may be starting or stopping the same server just now, hence the attempts. */
async function ensureRunning(cluster: Cluster): Promise<void> {
  for (let attempt = 1; !(await answers(cluster.url)); attempt++) {
    try {
      return await cluster.start();
    } catch (error) {
      if (attempt === START_ATTEMPTS) throw error;
      await sleep(300);
    }
  }
}

/**
 * Starts the private server in the data folder, or joins it if it runs already, and restarts it should
 * it die. Every process that uses it holds a shared lock, and the last one to leave stops it.
 */
export async function useEmbeddedPostgres(
  settings: Pick<Settings, 'DATA_DIR' | 'POSTGRES_BIN'>,
  logger: Logger,
): Promise<EmbeddedPostgres> {
  const cluster = await Cluster.in(settings.DATA_DIR, settings.POSTGRES_BIN);
  await ensureRunning(cluster);

  const joined = new AbortController();
  const keeper = keepRunning('keeping the embedded database', logger, async (leaving) => {
    await ensureRunning(cluster);
    await withConnectionUntil(cluster.url, leaving, async (client, ended) => {
      await client.query(`select pg_advisory_lock_shared(${IN_USE})`);
      joined.abort();
      await untilAborted(ended);
      if (!leaving.aborted) return;
      await client.query(`select pg_advisory_unlock_shared(${IN_USE})`);
      const { rows } = await client.query(`select pg_try_advisory_lock(${IN_USE}) as alone`);
      if (rows[0].alone) await cluster.stop();
    });
  });
  await untilAborted(joined.signal);
  return { url: cluster.url, stop: keeper.stop };
}
