import { Socket } from 'node:net';
import pg from 'pg';
import sql, { empty, join, raw, Sql } from 'sql-template-tag';
import { Activity } from '../concurrency/activity.ts';
import { Unavailable } from '../errors.ts';
import type { Logger } from '../logger.ts';
import { takeTlsOptions } from './tls.ts';

export { empty, join, raw, Sql, sql };

/** What cannot be rebuilt: the log, the vault, reactor checkpoints. */
export const DURABLE_SCHEMA = 'kith';
/** What can: the read models. */
export const READ_SCHEMA = 'kith_read';

export interface Queryable {
  query<Row extends object>(statement: Sql): Promise<Row[]>;
}

// Whatever the server, the database or the role has as its default, the code relies on these.
const SESSION_SETTINGS = [
  `search_path=${READ_SCHEMA},${DURABLE_SCHEMA},public`,
  'timezone=UTC',
  'jit=off',
  'datestyle=ISO,MDY',
  'intervalstyle=postgres',
  'bytea_output=hex',
  'extra_float_digits=1',
  'standard_conforming_strings=on',
  'default_transaction_isolation=read\\ committed',
];

// A prepared statement is planned once, often while its tables are still empty. These settings make
// that one plan the index plan, which stays right however large the tables grow. With sequential scans
// on, it would be a scan of an empty table, kept for the life of the connection.
const INDEX_PLANS = [
  'plan_cache_mode=force_generic_plan',
  'enable_seqscan=off',
  'enable_bitmapscan=off',
  'enable_hashjoin=off',
  'enable_mergejoin=off',
  'max_parallel_workers_per_gather=0',
];

/** From "2031-05-04 09:30:00.25+00", as the session's settings have it. Going by a Date costs ten times as much. */
const toIsoTime = (text: string): string =>
  `${text.slice(0, 10)}T${text.slice(11, 19)}.${`${text.slice(20, -3)}000`.slice(0, 3)}Z`;

const { builtins } = pg.types;
const types = new pg.TypeOverrides();
types.setTypeParser(builtins.TIMESTAMPTZ, toIsoTime);
types.setTypeParser(builtins.DATE, (text: string) => text);
types.setTypeParser(builtins.INT8, Number);

/** One name for each text, on every connection of the process. */
/** For a statement that runs again and again with another first value. Its long text is put together only once. */
export function repeatable(template: Sql): (first: string) => Sql {
  const statement = Object.create(template, { text: { value: template.text } });
  const others = template.values.slice(1);
  return (first) => Object.assign(Object.create(statement), { values: [first, ...others] });
}

const statementNames = new Map<string, string>();

function prepared({ text, values }: Sql): pg.QueryConfig {
  if (values.length === 0) return { text };
  const name = statementNames.get(text) ?? `kith${statementNames.size}`;
  statementNames.set(text, name);
  return { name, text, values };
}

function queryable(
  client: () => pg.Pool | pg.ClientBase,
  toQuery: (statement: Sql) => pg.QueryConfig,
): Queryable {
  return {
    query: async <Row extends object>(statement: Sql) => (await client().query<Row>(toQuery(statement))).rows,
  };
}

export function connectionConfig(url: string, settings: readonly string[] = []): pg.ClientConfig {
  // Options in the address would take the place of Kith's own, so the two are joined.
  const [address, query] = url.split('?');
  const parameters = new URLSearchParams(query);
  const theirs = parameters.getAll('options');
  const ours = [...SESSION_SETTINGS, ...settings].map((setting) => `-c ${setting}`);
  parameters.delete('options');
  const ssl = takeTlsOptions(parameters);
  return {
    connectionString: `${address}?${parameters}`,
    ssl,
    application_name: 'kith',
    connectionTimeoutMillis: 3000,
    keepAlive: true,
    options: [...theirs, ...ours].join(' '),
    types,
  };
}

export function openPool(config: pg.PoolConfig, logger: Logger): pg.Pool {
  const pool = new pg.Pool({ idleTimeoutMillis: 60_000, ...config });
  pool.on('error', (error) => {
    // A pool has ended before its connections have closed, and the private server may stop in between.
    if (!pool.ending) logger.warn({ err: error }, 'lost an idle database connection');
  });
  // A connection that breaks while in use fails its query, which is where the error is handled.
  pool.on('connect', (client) => client.on('error', () => undefined));
  return pool;
}

export class Database implements Queryable {
  readonly url: string;
  /** Noted by requests and wake-ups, not by statements: polling would then keep itself awake. */
  readonly activity = new Activity();
  /**
   * For reports and searches, whose best plan depends on their values and may well be a scan or a hash join.
   * Those are off for `query`, so these are planned afresh, on connections of their own: a slow one then
   * cannot use up the connections of requests either.
   */
  readonly adHoc: Queryable;
  readonly query: Queryable['query'];
  readonly #pool: pg.Pool;
  readonly #adHocPool: pg.Pool;
  readonly #sockets = new Set<Socket>();
  #isReachable = true;

  constructor(url: string, poolSize: number, logger: Logger) {
    this.url = url;
    const stream = (): Socket => this.#newSocket();
    this.#pool = openPool(
      { ...connectionConfig(url, INDEX_PLANS), stream, max: poolSize, pipeline: true },
      logger,
    );
    this.#adHocPool = openPool({ ...connectionConfig(url), stream, max: 4 }, logger);
    this.query = queryable(() => this.#ifReachable(this.#pool), prepared).query;
    this.adHoc = queryable(
      () => this.#ifReachable(this.#adHocPool),
      ({ text, values }) => ({ text, values }),
    );
  }

  get hasStatementsUnderWay(): boolean {
    return [this.#pool, this.#adHocPool].some((pool) => pool.totalCount > pool.idleCount);
  }

  /** While it is not, every statement fails at once, those under way too. */
  setReachable(isReachable: boolean): void {
    this.#isReachable = isReachable;
    if (!isReachable) for (const socket of this.#sockets) socket.destroy();
  }

  /** Statements sent without waiting for one another share a round trip and run in the order sent. */
  async transaction<Result>(work: (tx: Queryable) => Promise<Result>): Promise<Result> {
    const client = await this.#ifReachable(this.#pool).connect();
    const connection = queryable(() => client, prepared);
    let isOpen = true;
    // When one branch of the work fails, its siblings must not go on writing outside the transaction.
    const tx: Queryable = {
      query: (statement) =>
        isOpen ? connection.query(statement) : Promise.reject(new Error('The transaction is over.')),
    };
    try {
      const [, result] = await Promise.all([client.query('begin'), work(tx)]).finally(() => {
        isOpen = false;
      });
      await client.query('commit');
      client.release();
      return result;
    } catch (error) {
      await client.query('rollback').then(
        () => client.release(),
        (broken: Error) => client.release(broken),
      );
      throw error;
    }
  }

  /** A transaction whose statements are all known beforehand, and so need one round trip. */
  async atomically(statements: readonly Sql[]): Promise<void> {
    const client = await this.#ifReachable(this.#pool).connect();
    const { stream } = client.connection;
    stream.cork();
    // After a failure Postgres refuses the rest, and takes the commit for a rollback.
    const sent = [sql`begin`, ...statements, sql`commit`].map((statement) =>
      client.query(prepared(statement)),
    );
    stream.uncork();
    const outcomes = await Promise.allSettled(sent);
    client.release(outcomes.at(-1)?.status === 'rejected');
    const failure = outcomes.find((outcome) => outcome.status === 'rejected');
    if (failure) throw failure.reason;
  }

  async stop(): Promise<void> {
    await Promise.all([this.#pool.end(), this.#adHocPool.end()]);
  }

  #ifReachable(pool: pg.Pool): pg.Pool {
    if (!this.#isReachable) throw new Unavailable('The database does not answer.');
    return pool;
  }

  #newSocket(): Socket {
    const socket = new Socket().once('close', () => this.#sockets.delete(socket));
    this.#sockets.add(socket);
    return socket;
  }
}

/** The row of a statement that always gives exactly one, such as an aggregate. */
export async function onlyRow<Row extends object>(db: Queryable, statement: Sql): Promise<Row> {
  const [row] = await db.query<Row>(statement);
  if (!row) throw new Error(`No row came from: ${statement.text}`);
  return row;
}
