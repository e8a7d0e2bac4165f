import { deliver, type Parcel } from '../../commands/webhooks/deliveries.ts';
import { enqueue, type JobRequest, job } from '../../platform/job-queue.ts';
import type { Job } from '../engine/worker.ts';

/** A receiver's failure is not the job's: each retry is a job of its own, with a pause that the queue cannot give. */
export const sendWebhook: Job<Parcel> = {
  name: 'send-webhook',
  async run(parcel, command) {
    const { db, clock } = command.services;
    const retryAt = (await deliver(command, parcel))?.retryAt;
    if (!retryAt) return;
    const retry = { ...parcel, attempt: parcel.attempt + 1 };
    await enqueue(db, [sending(retry, Date.parse(retryAt) - clock.now().getTime())]);
  },
};

/** Each webhook has a lane, so that a slow receiver holds one worker at most. */
export function sending(parcel: Parcel, delayMs?: number): JobRequest {
  return job({ ...sendWebhook, lane: `webhook-${parcel.webhookId}` }, parcel, delayMs);
}
