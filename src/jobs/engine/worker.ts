import { type AnyCommand, newCommand } from '../../commands/engine/command.ts';
import { Refusal } from '../../domain/refusal.ts';
import type { Stoppable } from '../../platform/concurrency/background.ts';
import { type Attempt, type JobKind, startWorkers } from '../../platform/queue/queue.ts';
import { assignLanes } from '../../platform/queue/records.ts';
import type { Services } from '../../services.ts';

/** Work from the queue. It runs at least once: to be tried again later, it throws. */
export interface Job<Payload = unknown> extends JobKind<Payload> {
  run(payload: Payload, command: AnyCommand, attempt: Attempt): Promise<void>;
}

export async function runJobs(services: Services, jobs: readonly Job[]): Promise<Stoppable> {
  await assignLanes(services.db, jobs);
  const tasks = jobs.map((job) => [
    job.name,
    async (payload: unknown, attempt: Attempt): Promise<void> => {
      await job.run(payload, newCommand(services, undefined), attempt).catch((error: unknown) => {
        // What the job was for has gone in the meantime.
        if (!(error instanceof Refusal)) throw error;
      });
    },
  ]);
  return startWorkers(services.db, Object.fromEntries(tasks), services.logger);
}
