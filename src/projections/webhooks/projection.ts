import type { Recorded } from '../../domain/events.ts';
import { type Sql, sql } from '../../platform/postgres/database.ts';
import type { Projection, ProjectionHandlers } from '../engine/projection.ts';
import { webhookAttempts, webhooks } from './tables.ts';

export const ATTEMPTS_KEPT = 200;

/** Keeps a webhook's newest attempts, and none once the webhook has gone. */
const trim = (webhookId: string): Sql => sql`
  delete from webhook_attempts where webhook_id = ${webhookId} and ordinal <= (
    select ordinal from webhook_attempts where webhook_id = ${webhookId} order by ordinal desc
    offset (select count(*) * ${ATTEMPTS_KEPT} from webhooks where id = ${webhookId}) limit 1)`;

function handlersFor(batch: readonly Recorded[]): ProjectionHandlers {
  // Trimming after a webhook's last attempt in the batch leaves the same rows as trimming after each.
  const lastAttempts = new Map<string, string>();
  for (const { id, type, data } of batch)
    if (type === 'WebhookDeliveryAttempted') lastAttempts.set(data.webhookId, id);

  return {
    WebhookRegistered: (
      { data: { webhookId: id, url = '', topics, status, secretId }, time, ordinal },
      rows,
    ) => rows.put(webhooks, { id, url, topics, status, secret_id: secretId, created_at: time, ordinal }),
    WebhookChanged: ({ data: { webhookId: id, url = '', topics, status, secretId } }, rows) =>
      rows.patch(webhooks, { id }, { url, topics, status, secret_id: secretId }),
    WebhookDeleted({ data: { webhookId: id } }, rows) {
      rows.remove(webhooks, { id });
      rows.run(trim(id));
    },
    WebhookDeliveryAttempted({ id, data, time, ordinal }, rows) {
      rows.put(webhookAttempts, {
        webhook_id: data.webhookId,
        ordinal,
        delivery_id: data.deliveryId,
        topic: data.topic,
        is_test: data.isTest,
        attempt: data.attempt,
        outcome: data.outcome,
        status_code: data.statusCode,
        duration_ms: data.durationMs,
        attempted_at: time,
        retry_at: data.retryAt,
      });
      if (lastAttempts.get(data.webhookId) === id) rows.run(trim(data.webhookId));
    },
  };
}

export const webhooksProjection: Projection = {
  name: 'webhooks',
  version: 1,
  tables: [webhooks, webhookAttempts],
  on: async (batch) => [handlersFor(batch)],
};
