import { z } from 'zod';
import { deliverTest } from '../commands/webhooks/deliveries.ts';
import { changeWebhook, deleteWebhook, registerWebhook } from '../commands/webhooks/webhooks.ts';
import { OUTCOMES } from '../domain/webhooks/delivery.ts';
import { STATUSES, TOPICS } from '../domain/webhooks/webhook.ts';
import {
  listAttempts,
  listWebhooks,
  requireWebhook,
  type WebhookRow,
} from '../projections/webhooks/queries.ts';
import { presentEach, type ViewContext } from '../wire/context.ts';
import { choice, filledText, id, label, timestamp } from '../wire/fields.ts';
import { list } from './http/lists.ts';
import { created, noContent, ok } from './http/replies.ts';
import { type Route, route } from './http/route.ts';

const topic = choice(TOPICS);

const setup = z.object({
  url: label(2048),
  events: z
    .preprocess(
      (given) => (typeof given === 'string' ? given.split(/[\s,]+/).filter(Boolean) : given),
      z
        .array(topic, 'This must be a list of event names.')
        .min(1, 'Name at least one event.')
        .transform((topics) => [...new Set(topics)]),
    )
    .nonoptional(),
  secret: filledText(256).meta({ description: 'Signs each delivery. It is never shown again.' }),
});

const Webhook = z
  .object({
    id,
    url: z.string(),
    events: z.array(z.enum(TOPICS)),
    status: z.enum(STATUSES),
    createdAt: timestamp,
  })
  .meta({ id: 'Webhook' });

const Attempt = z
  .object({
    deliveryId: id,
    event: z.enum(TOPICS),
    isTest: z.boolean(),
    attempt: z.int(),
    outcome: z.enum(OUTCOMES),
    statusCode: z.int().nullable(),
    durationMs: z.int(),
    attemptedAt: timestamp,
    retryAt: timestamp.nullable(),
  })
  .meta({ id: 'WebhookAttempt' });

function presentWebhook(_stage: ViewContext, row: WebhookRow): z.output<typeof Webhook> {
  return { id: row.id, url: row.url, events: row.topics, status: row.status, createdAt: row.created_at };
}

async function showWebhook(context: ViewContext, webhookId: string): Promise<z.output<typeof Webhook>> {
  return presentWebhook(context, await requireWebhook(context.view.db, webhookId));
}

export const webhookRoutes: Route[] = [
  route('POST /api/webhooks', {
    summary: 'Register a webhook',
    access: 'Admin',
    body: setup,
    reply: created(Webhook),
    handle: async (call) => showWebhook(call, await registerWebhook(call.command, call.body)),
  }),

  route('GET /api/webhooks', {
    summary: 'All webhooks',
    access: 'Admin',
    reply: list(Webhook),
    handle: (call) => presentEach(call, presentWebhook, listWebhooks(call.view.db, call.paging)),
  }),

  route('GET /api/webhooks/{webhookId}', {
    summary: 'Read a webhook',
    access: 'Admin',
    reply: ok(Webhook),
    handle: (call) => showWebhook(call, call.params.webhookId),
  }),

  route('PUT /api/webhooks/{webhookId}', {
    summary: 'Change a webhook',
    description: 'Only the fields sent. `status` disables it, or brings a disabled one back.',
    access: 'Admin',
    body: setup.extend({ status: choice(STATUSES) }).partial(),
    reply: ok(Webhook),
    async handle(call) {
      await changeWebhook(call.command, call.params.webhookId, call.body);
      return showWebhook(call, call.params.webhookId);
    },
  }),

  route('DELETE /api/webhooks/{webhookId}', {
    summary: 'Delete a webhook, with its secret and its delivery log',
    access: 'Admin',
    reply: noContent,
    handle: ({ command, params }) => deleteWebhook(command, params.webhookId),
  }),

  route('POST /api/webhooks/{webhookId}/test', {
    summary: 'Send a sample event, once, and tell how it went',
    access: 'Admin',
    body: z.object({ event: topic.optional() }),
    reply: ok(Attempt),
    async handle({ command, params, body }) {
      const sent = await deliverTest(command, params.webhookId, body.event);
      const { webhookId: _, topic: event, statusCode = null, ...plain } = sent;
      return { ...plain, event, statusCode, attemptedAt: command.now.toISOString(), retryAt: null };
    },
  }),

  route('GET /api/webhooks/{webhookId}/deliveries', {
    summary: "A webhook's latest attempts at delivery",
    access: 'Admin',
    reply: list(Attempt),
    async handle({ view, params, paging }) {
      await requireWebhook(view.db, params.webhookId);
      return listAttempts(view.db, params.webhookId, paging);
    },
  }),
];
