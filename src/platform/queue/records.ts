import { type Database, onlyRow, type Queryable, type Sql, sql } from '../postgres/database.ts';

// The one file that reads graphile-worker's private tables: its public view has no payloads.

/** A job that succeeds leaves the queue. `Failed` has used all of its attempts. */
export const JOB_STATES = ['Waiting', 'Running', 'Retrying', 'Failed'] as const;
export type JobState = (typeof JOB_STATES)[number];

export interface JobRecord<Payload = unknown> {
  readonly id: string;
  readonly name: string;
  readonly state: JobState;
  readonly payload: Payload;
  readonly attempts: number;
  readonly maxAttempts: number;
  readonly lastError: string | null;
  readonly createdAt: string;
  readonly runAt: string;
}

const records = sql`(
  select j.id, task.identifier as name, j.payload, j.attempts, j.max_attempts, j.last_error, j.created_at, j.run_at,
    case when j.locked_at is not null then 'Running' when j.attempts >= j.max_attempts then 'Failed'
      when j.attempts > 0 then 'Retrying' else 'Waiting' end as state
  from graphile_worker._private_jobs j join graphile_worker._private_tasks task on task.id = j.task_id) job`;

const columns = sql`id::text, name, state, payload, attempts, max_attempts as "maxAttempts",
  last_error as "lastError", created_at as "createdAt", run_at as "runAt"`;

export async function listJobs(
  { adHoc }: Database,
  { name, state }: Partial<Pick<JobRecord, 'name' | 'state'>>,
  { offset, limit, sortOrder }: { offset: number; limit: number; sortOrder: 'asc' | 'desc' },
): Promise<{ items: JobRecord[]; total: number }> {
  const from = sql`${records} where name = coalesce(${name}, name) and state = coalesce(${state}, state)`;
  const direction = sortOrder === 'asc' ? sql`asc` : sql`desc`;
  const [items, { total }] = await Promise.all([
    adHoc.query<JobRecord>(
      sql`select ${columns} from ${from} order by job.id ${direction} offset ${offset} limit ${limit}`,
    ),
    onlyRow<{ total: number }>(adHoc, sql`select count(*) as total from ${from}`),
  ]);
  return { items, total };
}

export function countJobs({ adHoc }: Database): Promise<{ name: string; state: JobState; count: number }[]> {
  return adHoc.query(sql`select name, state, count(*) from ${records} group by 1, 2 order by 1, 2`);
}

/** By when they will run, whatever their name. */
export function queueDepth({
  adHoc,
}: Database): Promise<Record<'due' | 'later' | 'running' | 'failed', number>> {
  return onlyRow(
    adHoc,
    sql`
      select
        count(*) filter (where locked_at is null and attempts < max_attempts and run_at <= now()) as due,
        count(*) filter (where locked_at is null and attempts < max_attempts and run_at > now()) as later,
        count(*) filter (where locked_at is not null) as running,
        count(*) filter (where locked_at is null and attempts >= max_attempts) as failed
      from graphile_worker.jobs`,
  );
}

/** Whether a job of one of these names is running, or is due for its first attempt. */
export async function isAnyJobActive({ adHoc }: Database, names: readonly string[]): Promise<boolean> {
  const active = await adHoc.query(sql`
    select from ${records}
    where name = any(${names}) and (state = 'Running' or state = 'Waiting' and run_at <= now()) limit 1`);
  return active.length > 0;
}

export async function findJob({ adHoc }: Database, id: string): Promise<JobRecord | undefined> {
  return (await adHoc.query<JobRecord>(sql`select ${columns} from ${records} where job.id = ${id}`))[0];
}

/** The oldest job of this name that is running or still will. */
export async function findLiveJob<Payload>(
  db: Queryable,
  name: string,
): Promise<JobRecord<Payload> | undefined> {
  const [live] = await db.query<JobRecord<Payload>>(
    sql`select ${columns} from ${records} where name = ${name} and state <> 'Failed' order by job.id limit 1`,
  );
  return live;
}

/** Makes a job due now, with all of its attempts. Leaves a running one alone. */
export async function restartJob({ adHoc }: Database, id: string): Promise<void> {
  await adHoc.query(
    sql`select from graphile_worker.reschedule_jobs(array[${id}::bigint], run_at => now(), attempts => 0)`,
  );
}

export async function removeJob({ adHoc }: Database, id: string): Promise<void> {
  await adHoc.query(sql`select from graphile_worker.complete_jobs(array[${id}::bigint])`);
}

/** Adds fields to a job's payload, where every node can read them for as long as the job lasts. */
export async function annotateJob({ adHoc }: Database, id: string, fields: object): Promise<void> {
  await adHoc.query(sql`
    update graphile_worker._private_jobs set payload = (payload::jsonb || ${JSON.stringify(fields)}::jsonb)::json
    where id = ${id}`);
}

/** Removes the waiting jobs of these names whose payload holds this id. */
export async function cancelJobsAbout(
  { adHoc }: Database,
  names: readonly string[],
  id: string,
): Promise<void> {
  await adHoc.query(sql`
    select from graphile_worker.complete_jobs(array(
      select id from ${records} where name = any(${names}) and strpos(payload::text, ${id}) > 0))`);
}

/** Removes the jobs of these names, or else all. No worker may be running them. */
export async function dropJobs(db: Queryable, names?: readonly string[]): Promise<void> {
  await db.query(sql`
    delete from graphile_worker._private_jobs
    where id in (select id from ${records} where coalesce(name = any(${names}::text[]), true))`);
}

export const INDEX_TURNS =
  'create index if not exists kith_turns on graphile_worker._private_jobs (flags, priority) where attempts = 0';

/** The priority of the last job with these flags that has yet to start, or -1. */
export function lastTurnTaken(flags: Sql): Sql {
  return sql`coalesce((
    select priority from graphile_worker._private_jobs waiting
    where waiting.flags = (select jsonb_object_agg(flag, true) from unnest(${flags}) flag)
      and waiting.attempts = 0 and waiting.run_at <= now()
    order by priority desc limit 1), -1)`;
}

/** For jobs that came without one: from a backup, or from an earlier release. */
export async function assignLanes(
  { adHoc }: Database,
  kinds: readonly { name: string; lane: string }[],
): Promise<void> {
  await adHoc.query(sql`
    update graphile_worker._private_jobs job set flags = jsonb_build_object(kind.lane, true)
    from graphile_worker._private_tasks task, json_to_recordset(${JSON.stringify(kinds)}) as kind(name text, lane text)
    where job.flags is null and task.id = job.task_id and task.identifier = kind.name`);
}

export interface SavedJob {
  readonly name: string;
  readonly payload: unknown;
  /** Its series, under the name that archives give it. */
  readonly lane: string | null;
  /** Absent once the job has been due: one that was waiting for a retry need not go on waiting. */
  readonly runAt: string | null;
  readonly maxAttempts: number;
  readonly key: string | null;
  readonly priority: number;
}

export const SELECT_JOBS: Sql = sql`
  select task_identifier as name, payload, queue_name as lane, job.key, job.priority,
    case when job.attempts = 0 then job.run_at end as "runAt", job.max_attempts as "maxAttempts"
  from graphile_worker.jobs job join graphile_worker._private_jobs using (id)
  order by id`;

export const JOB_ID_SEQUENCE: Sql = sql`pg_get_serial_sequence('graphile_worker._private_jobs', 'id')`;

/** Each starts with all of its attempts. */
export async function restoreJobs(db: Queryable, jobs: readonly SavedJob[]): Promise<void> {
  await db.query(sql`
    select from graphile_worker.add_jobs(array(
      select (name, payload, lane, "runAt", "maxAttempts", key, priority, null)::graphile_worker.job_spec
      from json_to_recordset(${JSON.stringify(jobs)}) as (
        name text, payload json, lane text, "runAt" timestamptz, "maxAttempts" smallint, key text, priority smallint)))`);
}
