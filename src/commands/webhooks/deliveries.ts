import { createHmac } from 'node:crypto';
import * as Delivery from '../../domain/webhooks/delivery.ts';
import * as Webhook from '../../domain/webhooks/webhook.ts';
import { publicDataOf, sampleDataOf, type WebhookEvent } from '../../operations/webhooks/payloads.ts';
import { later, SECOND } from '../../platform/clock.ts';
import { Unavailable } from '../../platform/errors.ts';
import { RefusedAddress } from '../../platform/http/outbound.ts';
import { requireWebhook, type WebhookRow } from '../../projections/webhooks/queries.ts';
import type { Services } from '../../services.ts';
import { type AnyCommand, type Command, idFor } from '../engine/command.ts';
import { execute, requireWritable, stateOf } from '../engine/execute.ts';

const TIMEOUT_MS = 15 * SECOND;
const GONE = 410;

export interface WebhookDelivery {
  readonly webhookId: string;
  readonly deliveryId: string;
  readonly attempt: number;
  /** When it happened. */
  readonly timestamp: string;
  /** The event. Queued jobs hold it under this name. */
  readonly happening: WebhookEvent;
}

type Label = Pick<Delivery.Attempt, 'deliveryId' | 'topic' | 'attempt' | 'isTest'>;
type Result = Pick<Delivery.Attempt, 'outcome' | 'statusCode'>;

async function post(
  { vault, outbound }: Services,
  webhook: WebhookRow,
  { deliveryId, topic, attempt }: Label,
  content: { timestamp: string; data: object },
): Promise<Result> {
  const secret = (await vault.keys.read([webhook.secret_id])).get(webhook.secret_id);
  if (!secret) throw new Unavailable("The webhook's secret has just been replaced.");
  const sign = (text: string): string => createHmac('sha256', secret).update(text).digest('hex');
  const payload = { event: topic, timestamp: content.timestamp, data: content.data };
  const body = JSON.stringify({ ...payload, signature: sign(JSON.stringify(payload)) });
  const headers = {
    'content-type': 'application/json',
    'user-agent': 'Kith',
    'x-webhook-id': deliveryId,
    'x-webhook-event': topic,
    'x-webhook-attempt': attempt,
    'x-webhook-signature': sign(body),
  };
  try {
    const { status } = await outbound.post(webhook.url, { headers, body, timeoutMs: TIMEOUT_MS });
    return { outcome: status >= 200 && status < 300 ? 'delivered' : 'rejected', statusCode: status };
  } catch (error) {
    if (error instanceof RefusedAddress) return { outcome: 'refusedAddress' };
    if (error instanceof Unavailable) return { outcome: 'unreachable' };
    throw error;
  }
}

async function attemptDelivery(
  command: AnyCommand,
  webhook: WebhookRow,
  label: Label,
  content: { timestamp: string; data: object },
): Promise<Delivery.Attempt> {
  const { services } = command;
  // What could not be recorded would be sent again and again.
  requireWritable(services);
  const started = performance.now();
  const result = await post(services, webhook, label, content);
  const durationMs = Math.round(performance.now() - started);

  const isGone = result.statusCode === GONE;
  const isOver = result.outcome === 'delivered' || isGone || label.isTest;
  const pauseMs = isOver ? undefined : Delivery.pauseMsAfter(label.attempt, Math.random());
  const retryAt = pauseMs === undefined ? undefined : later(services.clock.now(), pauseMs).toISOString();
  const attempt = { webhookId: webhook.id, ...label, ...result, durationMs, retryAt };
  await execute(command, Delivery.stream(label.deliveryId), (last) => Delivery.record(last, attempt));
  if (isGone)
    await execute(command, Webhook.stream(webhook.id), (state) => Webhook.disable(state, webhook.url));
  return attempt;
}

/** Sends nothing if this attempt has been made, the webhook no longer wants it, or the public can no longer see it. */
export async function deliver(
  command: AnyCommand,
  delivery: WebhookDelivery,
): Promise<Delivery.Attempt | undefined> {
  const { webhookId, deliveryId, attempt, timestamp, happening: webhookEvent } = delivery;
  const webhook = await requireWebhook(command.view.db, webhookId);
  if (webhook.status !== 'active' || !webhook.topics.includes(webhookEvent.topic)) return undefined;
  if ((await stateOf(command.services, Delivery.stream(deliveryId))) >= attempt) return undefined;
  const label = { deliveryId, topic: webhookEvent.topic, attempt, isTest: false };
  return attemptDelivery(command, webhook, label, {
    timestamp,
    data: await publicDataOf(command, webhookEvent),
  });
}

/** One attempt, now, whatever the webhook's status and subscriptions. */
export async function deliverTest(
  command: Command,
  webhookId: string,
  wanted: Webhook.Topic | undefined,
): Promise<Delivery.Attempt> {
  const webhook = await requireWebhook(command.view.db, webhookId);
  const topic = wanted ?? webhook.topics[0] ?? 'post.created';
  const timestamp = command.now.toISOString();
  const label = { deliveryId: idFor(command, 'delivery'), topic, attempt: 1, isTest: true };
  return attemptDelivery(command, webhook, label, { timestamp, data: sampleDataOf(topic, timestamp) });
}
