import type { Outcome } from '../../domain/webhooks/delivery.ts';
import type { Status, Topic } from '../../domain/webhooks/webhook.ts';
import {
  bigint,
  flag,
  integer,
  json,
  nullable,
  oneOf,
  table,
  text,
  timestamp,
  uuid,
} from '../engine/table.ts';

export const webhooks = table({
  name: 'webhooks',
  description: 'The addresses to which admins have events sent.',
  columns: {
    id: uuid,
    url: text,
    topics: json<Topic[]>(),
    status: oneOf<Status>(),
    secret_id: uuid,
    created_at: timestamp,
    ordinal: bigint,
  },
  notes: {
    topics: 'What it is sent.',
    secret_id: 'The key in the vault that holds its signing secret.',
  },
  key: ['id'],
  owner: 'none',
});

export const webhookAttempts = table({
  name: 'webhook_attempts',
  description: 'Attempts to deliver to webhooks. A delivery that was retried has several rows.',
  columns: {
    webhook_id: uuid,
    ordinal: bigint,
    delivery_id: uuid,
    topic: oneOf<Topic>(),
    is_test: flag,
    attempt: integer,
    outcome: oneOf<Outcome>(),
    status_code: nullable(integer),
    duration_ms: integer,
    attempted_at: timestamp,
    retry_at: nullable(timestamp),
  },
  notes: {
    attempt: 'Its number within the delivery.',
  },
  key: ['webhook_id', 'ordinal'],
  owner: 'none',
});
