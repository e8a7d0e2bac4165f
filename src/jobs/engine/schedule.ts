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

const periodOf = ({ everyMs }: Schedule, now: number): string =>
  new Date(now - (now % everyMs)).toISOString();

export async function enqueueDue({ db, clock }: Services, schedules: readonly Schedule[]): Promise<void> {
  const now = clock.now().getTime();
  for (const schedule of schedules) {
    const period = periodOf(schedule, now);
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
  const { clock, logger } = services;
  const started = new Map<Schedule, string>();
  async function look(): Promise<void> {
    const now = clock.now().getTime();
    const due = schedules.filter((schedule) => started.get(schedule) !== periodOf(schedule, now));
    try {
      await enqueueDue(services, due);
      for (const schedule of due) started.set(schedule, periodOf(schedule, now));
    } catch (error) {
      logger.warn({ err: error }, 'could not start scheduled jobs');
    }
  }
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
