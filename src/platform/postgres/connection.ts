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
export async function withConnection<Result>(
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

export async function untilAborted(signal: AbortSignal): Promise<void> {
  if (!signal.aborted) await once(signal, 'abort');
}

/** The one session in which a process holds all of its posts on a database. */
class Office {
  static readonly #open = new Map<string, Office>();
  readonly #url: string;
  readonly #client: pg.Client;
  readonly #connected: Promise<unknown>;
  /** A session is granted a lock that it already has, so rivals within the process are kept apart here. */
  readonly #claimed = new Set<string>();
  readonly #occupants = new Set<AbortController>();

  static at(url: string): Office {
    const office = Office.#open.get(url) ?? new Office(url);
    Office.#open.set(url, office);
    return office;
  }

  private constructor(url: string) {
    this.#url = url;
    this.#client = new pg.Client({ ...connectionConfig(url, PROBE_THE_CLIENT), pipeline: true });
    this.#client.on('error', () => this.#close());
    this.#connected = this.#client.connect();
  }

  /** Aborts `tenure` if the session breaks. The last to leave ends the session. */
  async hold(post: string, tenure: AbortController, work: () => Promise<void>): Promise<void> {
    this.#occupants.add(tenure);
    try {
      await this.#connected;
      while (!tenure.signal.aborted) {
        if (await this.#take(post)) return await work().finally(() => this.#resign(post));
        await pause(LEADERSHIP_POLL_MS, tenure.signal);
      }
    } finally {
      this.#occupants.delete(tenure);
      if (this.#occupants.size === 0) {
        this.#close();
        await this.#client.end();
      }
    }
  }

  async #take(post: string): Promise<boolean> {
    if (this.#claimed.has(post)) return false;
    this.#claimed.add(post);
    const isTaken = await this.#ask('pg_try_advisory_lock', post);
    if (!isTaken) this.#claimed.delete(post);
    return isTaken;
  }

  async #resign(post: string): Promise<void> {
    await this.#ask('pg_advisory_unlock', post).catch(() => undefined);
    this.#claimed.delete(post);
  }

  /** After a failure nobody knows which locks the session has, so it is given up with all of them. */
  async #ask(lockFunction: string, post: string): Promise<boolean> {
    try {
      return (await this.#client.query(`select ${lockFunction}(hashtext($1)) as done`, [post])).rows[0].done;
    } catch (error) {
      this.#close();
      throw error;
    }
  }

  #close(): void {
    if (Office.#open.get(this.#url) === this) Office.#open.delete(this.#url);
    for (const tenure of this.#occupants) tenure.abort();
  }
}

/** Runs `work` once this process is the only one to hold the named post. A successor waits its turn. */
export async function whileLeading(
  url: string,
  post: string,
  signal: AbortSignal,
  work: (deposed: AbortSignal) => Promise<void>,
): Promise<void> {
  if (signal.aborted) return;
  const tenure = new AbortController();
  const end = (): void => tenure.abort();
  signal.addEventListener('abort', end);
  try {
    await Office.at(url).hold(post, tenure, () => work(tenure.signal));
  } finally {
    signal.removeEventListener('abort', end);
  }
}

/** Runs `work` under a lock that all processes on this database share, waiting for it if need be. */
export function withLock<Result>(url: string, name: string, work: () => Promise<Result>): Promise<Result> {
  return withConnection(url, new AbortController().signal, async (client) => {
    await client.query('select pg_advisory_lock(hashtext($1))', [name]);
    return work();
  });
}
