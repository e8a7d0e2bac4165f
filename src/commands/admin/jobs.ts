import { conflict, found } from '../../domain/refusal.ts';
import { findJob, removeJob, restartJob } from '../../platform/queue/records.ts';
import type { AnyCommand } from '../engine/command.ts';
import { recordAct } from './acts.ts';

export async function retryJob(command: AnyCommand, jobId: string): Promise<void> {
  const { db } = command.services;
  const { state, name } = found(await findJob(db, jobId), 'Job');
  // A job that waits may have been put off on purpose.
  if (state !== 'Failed' && state !== 'Retrying')
    throw conflict('Only a job that has failed can be retried.');
  await recordAct(command, { type: 'JobRetried', data: { job: name, jobId } });
  await restartJob(db, jobId);
}

export async function discardJob(command: AnyCommand, jobId: string): Promise<void> {
  const { db } = command.services;
  const { state, name } = found(await findJob(db, jobId), 'Job');
  if (state !== 'Failed') throw conflict('Only a job that has used all of its attempts can be discarded.');
  await recordAct(command, { type: 'JobDiscarded', data: { job: name, jobId } });
  await removeJob(db, jobId);
}
