import { EventEmitter } from 'node:events';
import {
  type JobHelpers,
  Logger as QueueLogger,
  run,
  runMigrations,
  type WorkerEvents,
} from 'graphile-worker';
import type { Pool } from 'pg';
import { MINUTE, SECOND } from '../clock.ts';
import { keepRunning, pause, type Stoppable } from '../concurrency/background.ts';
import type { Logger } from '../logger.ts';
import { untilAborted, withConnectionUntil } from '../postgres/connection.ts';
import { connectionConfig, type Database, openPool, type Queryable, raw, sql } from '../postgres/database.ts';
import { ALL_WORKERS, flagsOf, type Lane, LaneKeeper } from './lanes.ts';
import { INDEX_TURNS, lastTurnTaken } from './records.ts';

/** Names a job and carries the type of its payload, which holds ids and never personal text. */
export interface JobKind<Payload> {
  readonly name: string;
  /**
   * What a restore does with one that is waiting. `drop`: it reaches beyond the site, which the old service has
   * probably done since; closing an account drops it too. `finish`: it runs before the site opens. `keep`: it waits.
   */
  readonly onRestore: 'drop' | 'finish' | 'keep';
  /** With growing pauses between them: 25 attempts span about three days. */
  readonly maxAttempts?: number;
  /** Its share of the workers. */
  readonly lane: Lane;
  /** Whom the job is for. In a lane, owners take turns, and one has no more than one worker of a process. */
  whose?(payload: Payload): string | undefined;
  /** The jobs of one series run one at a time, whichever process runs them. */
  readonly series?: string;
  readonly payload?: Payload;
}

export interface JobRequest {
  readonly kind: JobKind<unknown>;
  readonly payload: unknown;
  readonly delayMs?: number;
}

export function job<Payload>(kind: JobKind<Payload>, payload: Payload, delayMs?: number): JobRequest {
  return { kind, payload, delayMs };
}

const LAST_TURN = raw('32767');

/** The jobs exist if and only if the transaction commits. */
export async function enqueue(tx: Queryable, requests: readonly JobRequest[]): Promise<void> {
  if (requests.length === 0) return;
  const rows = requests.map(({ kind, payload, delayMs = 0 }, place) => {
    const whose = kind.whose?.(payload);
    return {
      place,
      name: kind.name,
      payload,
      series: kind.series,
      flags: flagsOf(kind.lane, whose),
      in_turn: whose !== undefined && delayMs === 0,
      attempts: kind.maxAttempts ?? 25,
      delay: delayMs / SECOND,
    };
  });
  // Lower priorities run first, so everybody's first job comes before anybody's second.
  const turn = sql`least(${LAST_TURN}, ${lastTurnTaken(raw('new.flags'))}
    + row_number() over (partition by flags, in_turn order by place))`;
  await tx.query(sql`
    select from graphile_worker.add_jobs(array(
      select (name, payload, series, now() + make_interval(secs => delay), attempts, null,
        case when in_turn then ${turn} end, flags)::graphile_worker.job_spec
      from json_to_recordset(${JSON.stringify(rows)}) as new(
        place int, name text, payload json, series text, flags text[], in_turn boolean, attempts smallint, delay float)
      order by place))`);
}

export interface Attempt {
  readonly jobId: string;
  readonly isLast: boolean;
  /** Fires when the service is stopping. */
  readonly signal: AbortSignal;
}

export type Tasks = Record<string, (payload: unknown, attempt: Attempt) => Promise<void>>;

const CONNECTIONS = 4;
const UNLOCK_EVERY_MS = 5 * SECOND;

function queueLogger(logger: Logger): QueueLogger {
  const levels = { error: 'warn', warning: 'warn', info: 'debug', debug: 'debug' } as const;
  return new QueueLogger(() => (level, message) => {
    // It advises a connection for each worker, but they fetch one at a time.
    if (!message.includes('having maxPoolSize')) logger[levels[level]](message);
  });
}

export async function migrateQueue(url: string, logger: Logger): Promise<void> {
  const pgPool = openPool({ ...connectionConfig(url), max: 1 }, logger);
  await runMigrations({ pgPool, logger: queueLogger(logger) })
    .then(() => pgPool.query(INDEX_TURNS))
    .finally(() => pgPool.end());
}

/** A live worker holds a lock in its own name. The jobs of one that does not would stay locked for hours. */
function unlockJobsOfDeadWorkers({ url, activity }: Database, ownName: string, logger: Logger): Stoppable {
  return keepRunning('watching for dead workers', logger, (signal) =>
    withConnectionUntil(url, signal, async (client, ended) => {
      await client.query('select pg_advisory_lock(hashtext($1))', [ownName]);
      while (!ended.aborted) {
        await client.query(
          `select graphile_worker.force_unlock_workers(array_agg(name)) from (
            select distinct locked_by as name from graphile_worker.jobs
            where locked_at < now() - interval '3 seconds' and locked_by <> $1) workers
          where pg_try_advisory_xact_lock(hashtext(name))`,
          [ownName],
        );
        await activity.pause(UNLOCK_EVERY_MS, ended);
      }
    }),
  );
}

/** The library tries only once to record how a job ended, so a job must not end during an outage. */
async function untilReachable(pool: Pool, signal: AbortSignal): Promise<void> {
  while (!signal.aborted && !(await pool.query('select').catch(() => undefined))) await pause(SECOND, signal);
}

async function work(
  db: Database,
  pgPool: Pool,
  tasks: Tasks,
  logger: Logger,
  signal: AbortSignal,
): Promise<void> {
  const events = new EventEmitter() as WorkerEvents;
  let watcher: Stoppable | undefined;
  events.once('pool:create', ({ workerPool }) => {
    watcher = unlockJobsOfDeadWorkers(db, workerPool.id, logger);
  });
  const lanes = new LaneKeeper(events, db.activity);
  const taskList = Object.entries(tasks).map(([name, task]) => [
    name,
    (payload: unknown, { job, abortSignal }: JobHelpers) =>
      task(payload, { jobId: job.id, isLast: job.attempts >= job.max_attempts, signal: abortSignal })
        .finally(() => untilReachable(pgPool, abortSignal))
        .finally(() => lanes.ended(job)),
  ]);
  try {
    const runner = await run({
      pgPool,
      events,
      taskList: Object.fromEntries(taskList),
      parsedCronItems: [],
      concurrency: ALL_WORKERS,
      forbiddenFlags: () => lanes.forbiddenFlags(),
      pollInterval: 10 * MINUTE,
      gracefulShutdownAbortTimeout: 2 * SECOND,
      noHandleSignals: true,
      logger: queueLogger(logger),
    });
    await Promise.race([runner.promise, untilAborted(signal).then(() => runner.stop())]);
  } finally {
    lanes.stop();
    await watcher?.stop();
  }
}

/** Should the library give up, its successor has a new name, and so frees what it had locked. */
export async function startWorkers(db: Database, tasks: Tasks, logger: Logger): Promise<Stoppable> {
  const pgPool = openPool({ ...connectionConfig(db.url), max: CONNECTIONS }, logger);
  const workers = keepRunning('running jobs', logger, (signal) => work(db, pgPool, tasks, logger, signal));
  return {
    async stop(): Promise<void> {
      await workers.stop();
      await pgPool.end();
    },
  };
}
