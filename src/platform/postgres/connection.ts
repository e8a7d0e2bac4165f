import { once } from 'node:events';
import pg from 'pg';
import { pause } from '../concurrency/background.ts';
import { connectionConfig } from './database.ts';

const LEADERSHIP_POLL_MS = 500;

// A machine that loses power closes no connection. Unless the database probes, its locks stay for hours.
const PROBE_THE_CLIENT = ['tcp_keepalives_idle=2', 'tcp_keepalives_interval=1', 'tcp_keepalives_count=2'];

/**
 * Lends a connection outside the pool, for what lasts as long as a session: listening and locks.
 * `ended` fires when `signal` does, or when the connection breaks.
 */
export async function withConnectionUntil<Result>(
  url: string,
  signal: AbortSignal,
  work: (client: pg.Client, ended: AbortSignal) => Promise<Result>,
): Promise<Result> {
  const client = new pg.Client(connectionConfig(url, PROBE_THE_CLIENT));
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

/** The same, for work that ends by itself. */
export function withConnection<Result>(
  url: string,
  work: (client: pg.Client) => Promise<Result>,
): Promise<Result> {
  return withConnectionUntil(url, new AbortController().signal, work);
}

export async function untilAborted(signal: AbortSignal): Promise<void> {
  if (!signal.aborted) await once(signal, 'abort');
}

/** The one session in which a process holds all of its leader locks on a database. */
class LockSession {
  static readonly #open = new Map<string, LockSession>();
  readonly #url: string;
  readonly #client: pg.Client;
  readonly #connected: Promise<unknown>;
  /** A session is granted a lock that it already has, so rivals within the process are kept apart here. */
  readonly #claimed = new Set<string>();
  readonly #holders = new Set<AbortController>();

  static at(url: string): LockSession {
    const session = LockSession.#open.get(url) ?? new LockSession(url);
    LockSession.#open.set(url, session);
    return session;
  }

  private constructor(url: string) {
    this.#url = url;
    this.#client = new pg.Client({ ...connectionConfig(url, PROBE_THE_CLIENT), pipeline: true });
    this.#client.on('error', () => this.#close());
    this.#connected = this.#client.connect();
  }

  /** Aborts `holder` if the session breaks. The last to leave ends the session. */
  async hold(name: string, holder: AbortController, work: () => Promise<void>): Promise<void> {
    this.#holders.add(holder);
    try {
      await this.#connected;
      while (!holder.signal.aborted) {
        if (await this.#take(name)) return await work().finally(() => this.#release(name));
        await pause(LEADERSHIP_POLL_MS, holder.signal);
      }
    } finally {
      this.#holders.delete(holder);
      if (this.#holders.size === 0) {
        this.#close();
        await this.#client.end();
      }
    }
  }

  async #take(name: string): Promise<boolean> {
    if (this.#claimed.has(name)) return false;
    this.#claimed.add(name);
    const isTaken = await this.#ask('pg_try_advisory_lock', name);
    if (!isTaken) this.#claimed.delete(name);
    return isTaken;
  }

  async #release(name: string): Promise<void> {
    await this.#ask('pg_advisory_unlock', name).catch(() => undefined);
    this.#claimed.delete(name);
  }

  /** After a failure nobody knows which locks the session has, so it is given up with all of them. */
  async #ask(lockFunction: string, name: string): Promise<boolean> {
    try {
      return (await this.#client.query(`select ${lockFunction}(hashtext($1)) as done`, [name])).rows[0].done;
    } catch (error) {
      this.#close();
      throw error;
    }
  }

  #close(): void {
    if (LockSession.#open.get(this.#url) === this) LockSession.#open.delete(this.#url);
    for (const holder of this.#holders) holder.abort();
  }
}

/** Runs `work` once this process holds the named lock, waiting for it if need be. `lost` fires when it must stop. */
export async function whileLeading(
  url: string,
  name: string,
  signal: AbortSignal,
  work: (lost: AbortSignal) => Promise<void>,
): Promise<void> {
  if (signal.aborted) return;
  const holder = new AbortController();
  const end = (): void => holder.abort();
  signal.addEventListener('abort', end);
  try {
    await LockSession.at(url).hold(name, holder, () => work(holder.signal));
  } finally {
    signal.removeEventListener('abort', end);
  }
}

/** Runs `work` under a lock that all processes on this database share, waiting for it if need be. */
export function withLock<Result>(url: string, name: string, work: () => Promise<Result>): Promise<Result> {
  return withConnection(url, async (client) => {
    await client.query('select pg_advisory_lock(hashtext($1))', [name]);
    return work();
  });
}
