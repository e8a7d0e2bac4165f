import { z } from 'zod';
import { found } from '../refusal.ts';
import { type Aggregate, type EventOf, event, id } from '../schema.ts';

/** What a webhook can subscribe to. Receivers know them as events. */
export const TOPICS = [
  'post.created',
  'post.updated',
  'post.deleted',
  'comment.created',
  'reaction.added',
  'user.registered',
  'friend.request.sent',
  'friend.request.accepted',
  'group.created',
  'event.created',
  'event.updated',
  'event.cancelled',
] as const;
export type Topic = (typeof TOPICS)[number];

export const STATUSES = ['active', 'disabled'] as const;
export type Status = (typeof STATUSES)[number];

export const stream = (webhookId: string): Aggregate<State, Event> => ({
  name: `webhook-${webhookId}`,
  initial: null,
  evolve,
});

const facts = { webhookId: id, topics: z.array(z.enum(TOPICS)), status: z.enum(STATUSES), secretId: id };
/** An address often holds a token. Its key is the webhook's own, so it outlasts the admin who gave it. */
const address = {
  fields: { url: z.string() },
  key: ({ webhookId }: { webhookId: string }) => ({ id: webhookId, ownerId: webhookId }),
};
export type Setup = z.output<z.ZodObject<typeof facts & typeof address.fields>>;
export type Changes = Partial<Omit<Setup, 'webhookId'>>;

export const events = {
  WebhookRegistered: event({
    summary: 'An admin registered a webhook. `secretId` names its secret in the vault.',
    facts,
    personal: address,
  }),
  WebhookChanged: event({
    summary:
      'An admin changed a webhook, or its receiver disabled it. The event holds the whole new version.',
    facts: { ...facts, retiredSecretId: id.optional() },
    personal: address,
    erases: ({ retiredSecretId }) => [retiredSecretId],
  }),
  WebhookDeleted: event({
    summary: 'An admin deleted a webhook.',
    facts: { webhookId: id, secretId: id },
    erases: ({ webhookId, secretId }) => [webhookId, secretId],
  }),
};
export type Event = EventOf<typeof events>;

export type State = Setup | null;

function evolve(_state: State, { type, data }: Event): State {
  if (type === 'WebhookDeleted') return null;
  const { webhookId, url = '', topics, status, secretId } = data;
  return { webhookId, url, topics, status, secretId };
}

export function register(state: State, setup: Setup): Event[] {
  return state ? [] : [{ type: 'WebhookRegistered', data: setup }];
}

export function change(state: State, changes: Changes): Event[] {
  const before = found(state, 'Webhook');
  const { url = before.url, topics = before.topics, status = before.status } = changes;
  const after = { ...before, url, topics, status, secretId: changes.secretId ?? before.secretId };
  if (JSON.stringify(after) === JSON.stringify(before)) return [];
  const retiredSecretId = after.secretId === before.secretId ? undefined : before.secretId;
  return [{ type: 'WebhookChanged', data: { ...after, retiredSecretId } }];
}

/** An address answered that it is gone. The webhook may have moved on from it since. */
export function disable(state: State, goneUrl: string): Event[] {
  return state?.url === goneUrl ? change(state, { status: 'disabled' }) : [];
}

export function remove(state: State): Event[] {
  const { webhookId, secretId } = found(state, 'Webhook');
  return [{ type: 'WebhookDeleted', data: { webhookId, secretId } }];
}
