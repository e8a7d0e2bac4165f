import { type Database, sql } from './database.ts';

/** Removes the waiting jobs whose name has this beginning and whose payload holds this id. */
export async function cancelJobsAbout(db: Database, namePrefix: string, id: string): Promise<void> {
  await db.adHoc.query(sql`
    select from graphile_worker.complete_jobs(array(
      select j.id from graphile_worker._private_jobs j join graphile_worker._private_tasks task on task.id = j.task_id
      where starts_with(task.identifier, ${namePrefix}) and strpos(j.payload::text, ${id}) > 0))`);
}
