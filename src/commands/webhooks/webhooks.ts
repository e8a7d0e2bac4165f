import { conflict, invalid } from '../../domain/refusal.ts';
import * as Webhook from '../../domain/webhooks/webhook.ts';
import { RefusedAddress } from '../../platform/http/outbound.ts';
import { allWebhooks, requireWebhook } from '../../projections/webhooks/queries.ts';
import { storeGivenKey } from '../../vault/given-keys.ts';
import { type Command, idFor } from '../engine/command.ts';
import { execute } from '../engine/execute.ts';

const MOST_WEBHOOKS = 20;

export interface WebhookInput {
  readonly url: string;
  readonly events: Webhook.Topic[];
  readonly secret: string;
}

async function requireCallable({ services }: Command, url: string): Promise<void> {
  await services.outbound.check(url).catch((error: unknown) => {
    throw error instanceof RefusedAddress ? invalid('url', `${error.message}.`) : error;
  });
}

/** Gives the id that stands for the secret everywhere else. */
async function keepSecret(command: Command, secret: string): Promise<string> {
  const secretId = idFor(command, 'webhook secret');
  await storeGivenKey(command.services.vault, secretId, Buffer.from(secret));
  return secretId;
}

/** Gives the new webhook's id. */
export async function registerWebhook(
  command: Command,
  { url, events, secret }: WebhookInput,
): Promise<string> {
  const webhookId = idFor(command, 'webhook');
  const others = (await allWebhooks(command.view.db)).filter(({ id }) => id !== webhookId);
  if (others.length >= MOST_WEBHOOKS) throw conflict(`The limit is ${MOST_WEBHOOKS} webhooks.`);
  await requireCallable(command, url);
  const secretId = await keepSecret(command, secret);
  await execute(command, Webhook.stream(webhookId), (webhook) =>
    Webhook.register(webhook, { webhookId, url, topics: events, status: 'active', secretId }),
  );
  return webhookId;
}

export async function changeWebhook(
  command: Command,
  webhookId: string,
  { url, events, secret, status }: Partial<WebhookInput & { status: Webhook.Status }>,
): Promise<void> {
  await requireWebhook(command.view.db, webhookId);
  if (url) await requireCallable(command, url);
  const secretId = secret && (await keepSecret(command, secret));
  await execute(command, Webhook.stream(webhookId), (webhook) =>
    Webhook.change(webhook, { url, topics: events, status, secretId }),
  );
}

export async function deleteWebhook(command: Command, webhookId: string): Promise<void> {
  await execute(command, Webhook.stream(webhookId), Webhook.remove);
}
