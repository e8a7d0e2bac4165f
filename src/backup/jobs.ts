import { type Queryable, type Sql, sql } from '../platform/database.ts';
import { SENDING } from '../platform/job-records.ts';

export interface SavedJob {
  readonly name: string;
  readonly payload: unknown;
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

/** A backup or rebuild that was asked of the old service is not asked of this one. */
const UPKEEP = 'upkeep-';

/** Each starts with all of its attempts. What was to be sent, the old service has probably sent since. */
export async function restoreJobs(db: Queryable, jobs: readonly SavedJob[]): Promise<void> {
  const wanted = jobs.filter(({ name }) => !name.startsWith(SENDING) && !name.startsWith(UPKEEP));
  await db.query(sql`
    select from graphile_worker.add_jobs(array(
      select (name, payload, lane, "runAt", "maxAttempts", key, priority, null)::graphile_worker.job_spec
      from json_to_recordset(${JSON.stringify(wanted)}) as (
        name text, payload json, lane text, "runAt" timestamptz, "maxAttempts" smallint, key text, priority smallint)))`);
}

/** Removes the jobs whose name starts so. No worker may be running them. */
export async function dropJobs(db: Queryable, prefix = ''): Promise<void> {
  await db.query(sql`
    delete from graphile_worker._private_jobs
    where id in (select id from graphile_worker.jobs where starts_with(task_identifier, ${prefix}))`);
}

export function dropSendingJobs(db: Queryable): Promise<void> {
  return dropJobs(db, SENDING);
}
