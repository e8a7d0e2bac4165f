import { conflict, found } from '../../domain/refusal.ts';
import { findJob, removeJob, restartJob } from '../../platform/job-records.ts';
import type { Services } from '../command.ts';

export async function retryJob({ db }: Services, jobId: string): Promise<void> {
  const { state } = found(await findJob(db, jobId), 'Job');
  // A job that waits may have been put off on purpose.
  if (state !== 'Failed' && state !== 'Retrying')
    throw conflict('Only a job that has failed can be retried.');
  await restartJob(db, jobId);
}

export async function discardJob({ db }: Services, jobId: string): Promise<void> {
  const { state } = found(await findJob(db, jobId), 'Job');
  if (state !== 'Failed') throw conflict('Only a job that has used all of its attempts can be discarded.');
  await removeJob(db, jobId);
}
