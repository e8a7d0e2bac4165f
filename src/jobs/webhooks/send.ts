import { deliver, type WebhookDelivery } from '../../commands/webhooks/deliveries.ts';
import { enqueue, type JobRequest, job } from '../../platform/queue/queue.ts';
import type { Job } from '../engine/worker.ts';

/** A receiver's failure is not the job's: each retry is a job of its own, with a pause that the queue cannot give. */
export const sendWebhook: Job<WebhookDelivery> = {
  name: 'send-webhook',
  lane: 'webhooks',
  onRestore: 'drop',
  async run(delivery, command) {
    const { db, clock } = command.services;
    const retryAt = (await deliver(command, delivery))?.retryAt;
    if (!retryAt) return;
    const retry = { ...delivery, attempt: delivery.attempt + 1 };
    await enqueue(db, [sending(retry, Date.parse(retryAt) - clock.now().getTime())]);
  },
};

/** Each webhook has a series, so that a slow receiver holds one worker at most. */
export function sending(delivery: WebhookDelivery, delayMs?: number): JobRequest {
  return job({ ...sendWebhook, series: `webhook-${delivery.webhookId}` }, delivery, delayMs);
}
