import { once } from 'node:events';
import pg from 'pg';
import { pause } from './background.ts';
import { connectionConfig } from './database.ts';

const LEADERSHIP_POLL_MS = 500;

/**
 * Lends a connection outside the pool, for what lasts as long as a session: listening and locks.
 * `ended` fires when `signal` does, or when the connection breaks.
 */
export async function withConnection<Result>(
  url: string,
  signal: AbortSignal,
  work: (client: pg.Client, ended: AbortSignal) => Promise<Result>,
): Promise<Result> {
  const client = new pg.Client(connectionConfig(url));
  const ended = new AbortController();
  const end = (): void => ended.abort();
  client.on('error', end);
  signal.addEventListener('abort', end);
  if (signal.aborted) end();
  try {
    await client.connect();
    return await work(client, ended.signal);
  } finally {
    signal.removeEventListener('abort', end);
    await client.end();
  }
}

export async function untilAborted(signal: AbortSignal): Promise<void> {
  if (!signal.aborted) await once(signal, 'abort');
}

/** Runs `work` once this process is the only one to hold the named post. A successor waits its turn. */
export function whileLeading(
  url: string,
  post: string,
  signal: AbortSignal,
  work: (deposed: AbortSignal) => Promise<void>,
): Promise<void> {
  return withConnection(url, signal, async (client, ended) => {
    while (!ended.aborted) {
      const { rows } = await client.query('select pg_try_advisory_lock(hashtext($1)) as leading', [post]);
      if (rows[0].leading) return work(ended);
      await pause(LEADERSHIP_POLL_MS, ended);
    }
  });
}

/** Runs `work` under a lock that all processes on this database share, waiting for it if need be. */
export function withLock<Result>(url: string, name: string, work: () => Promise<Result>): Promise<Result> {
  return withConnection(url, new AbortController().signal, async (client) => {
    await client.query('select pg_advisory_lock(hashtext($1))', [name]);
    return work();
  });
}
