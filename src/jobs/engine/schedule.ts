import cron from 'node-cron';
import type { Stoppable } from '../../platform/concurrency/background.ts';
import { sql } from '../../platform/postgres/database.ts';
import { enqueue, job } from '../../platform/queue/queue.ts';
import type { Services } from '../../services.ts';
import type { Job } from './worker.ts';

/** A job that runs once in each period, whichever node notices first. Periods start on the hour or day in UTC. */
export interface Schedule extends Job<{ period: string }> {
  readonly everyMs: number;
}

export async function enqueueDue({ db, clock }: Services, schedules: readonly Schedule[]): Promise<void> {
  const now = clock.now().getTime();
  for (const schedule of schedules) {
    const period = new Date(now - (now % schedule.everyMs)).toISOString();
    await db.transaction(async (tx) => {
      const claimed = await tx.query(sql`
        insert into schedule_runs (name, period) values (${schedule.name}, ${period})
        on conflict do nothing returning name`);
      if (claimed.length === 0) return;
      await tx.query(
        sql`delete from schedule_runs where name = ${schedule.name} and period < ${period}::timestamptz - interval '30 days'`,
      );
      await enqueue(tx, [job(schedule, { period })]);
    });
  }
}

/** Looks every minute, so that a period that began while the service was down is not missed. */
export function runSchedules(services: Services, schedules: readonly Schedule[]): Stoppable {
  const { logger } = services;
  const look = (): Promise<void> =>
    enqueueDue(services, schedules).catch((error: unknown) =>
      logger.warn({ err: error }, 'could not start scheduled jobs'),
    );
  let looking = look();
  const task = cron.schedule(
    '* * * * *',
    () => {
      looking = look();
    },
    { suppressMissedWarning: true },
  );
  return {
    async stop(): Promise<void> {
      await task.destroy();
      await looking;
    },
  };
}
