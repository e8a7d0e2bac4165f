import { EventEmitter } from 'node:events';
import {
  type JobHelpers,
  Logger as QueueLogger,
  run,
  runMigrations,
  type WorkerEvents,
} from 'graphile-worker';
import type { Pool } from 'pg';
import { SECOND } from '../clock.ts';
import { keepRunning, pause, type Stoppable } from '../concurrency/background.ts';
import type { Logger } from '../logger.ts';
import { untilAborted, withConnection } from '../postgres/connection.ts';
import { connectionConfig, openPool, type Queryable, sql } from '../postgres/database.ts';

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
  /** Jobs in one lane run one at a time, so that heavy work cannot take every worker. */
  readonly lane?: string;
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

/** The jobs exist if and only if the transaction commits. */
export async function enqueue(tx: Queryable, requests: readonly JobRequest[]): Promise<void> {
  if (requests.length === 0) return;
  const rows = requests.map(({ kind: { name, lane, maxAttempts = 25 }, payload, delayMs = 0 }) => ({
    name,
    payload,
    lane,
    attempts: maxAttempts,
    delay: delayMs / SECOND,
  }));
  await tx.query(sql`
    select from graphile_worker.add_jobs(array(
      select (name, payload, lane, now() + make_interval(secs => delay), attempts, null, null, null)::graphile_worker.job_spec
      from json_to_recordset(${JSON.stringify(rows)}) as (name text, payload json, lane text, attempts smallint, delay float)))`);
}

export interface Attempt {
  readonly jobId: string;
  readonly isLast: boolean;
  /** Fires when the service is stopping. */
  readonly signal: AbortSignal;
}

export type Tasks = Record<string, (payload: unknown, attempt: Attempt) => Promise<void>>;

const CONCURRENCY = 6;
const UNLOCK_EVERY_MS = 5 * SECOND;

function queueLogger(logger: Logger): QueueLogger {
  const levels = { error: 'warn', warning: 'warn', info: 'debug', debug: 'debug' } as const;
  return new QueueLogger(() => (level, message) => logger[levels[level]](message));
}

export async function migrateQueue(url: string, logger: Logger): Promise<void> {
  const pgPool = openPool({ ...connectionConfig(url), max: 1 }, logger);
  await runMigrations({ pgPool, logger: queueLogger(logger) }).finally(() => pgPool.end());
}

/** A live worker holds a lock in its own name. The jobs of one that does not would stay locked for hours. */
function unlockJobsOfDeadWorkers(url: string, ownName: string, logger: Logger): Stoppable {
  return keepRunning('watching for dead workers', logger, (signal) =>
    withConnection(url, signal, async (client, ended) => {
      await client.query('select pg_advisory_lock(hashtext($1))', [ownName]);
      while (!ended.aborted) {
        await client.query(
          `select graphile_worker.force_unlock_workers(array_agg(name)) from (
            select distinct locked_by as name from graphile_worker.jobs
            where locked_at < now() - interval '3 seconds' and locked_by <> $1) workers
          where pg_try_advisory_xact_lock(hashtext(name))`,
          [ownName],
        );
        await pause(UNLOCK_EVERY_MS, ended);
      }
    }),
  );
}

/** The library tries only once to record how a job ended, so a job must not end during an outage. */
async function untilReachable(pool: Pool, signal: AbortSignal): Promise<void> {
  while (!signal.aborted && !(await pool.query('select').catch(() => undefined))) await pause(SECOND, signal);
}

async function work(
  url: string,
  pgPool: Pool,
  tasks: Tasks,
  logger: Logger,
  signal: AbortSignal,
): Promise<void> {
  const events = new EventEmitter() as WorkerEvents;
  let watcher: Stoppable | undefined;
  events.once('pool:create', ({ workerPool }) => {
    watcher = unlockJobsOfDeadWorkers(url, workerPool.id, logger);
  });
  const taskList = Object.entries(tasks).map(([name, task]) => [
    name,
    (payload: unknown, { job, abortSignal }: JobHelpers) =>
      task(payload, { jobId: job.id, isLast: job.attempts >= job.max_attempts, signal: abortSignal }).finally(
        () => untilReachable(pgPool, abortSignal),
      ),
  ]);
  const runner = await run({
    pgPool,
    events,
    taskList: Object.fromEntries(taskList),
    parsedCronItems: [],
    concurrency: CONCURRENCY,
    pollInterval: SECOND,
    gracefulShutdownAbortTimeout: 2 * SECOND,
    noHandleSignals: true,
    logger: queueLogger(logger),
  });
  try {
    await Promise.race([runner.promise, untilAborted(signal).then(() => runner.stop())]);
  } finally {
    await watcher?.stop();
  }
}

/** Should the library give up, its successor has a new name, and so frees what it had locked. */
export async function startWorkers(url: string, tasks: Tasks, logger: Logger): Promise<Stoppable> {
  const pgPool = openPool({ ...connectionConfig(url), max: CONCURRENCY }, logger);
  const workers = keepRunning('running jobs', logger, (signal) => work(url, pgPool, tasks, logger, signal));
  return {
    async stop(): Promise<void> {
      await workers.stop();
      await pgPool.end();
    },
  };
}
