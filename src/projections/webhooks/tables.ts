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
  columns: {
    id: uuid,
    url: text,
    topics: json<Topic[]>(),
    status: oneOf<Status>(),
    secret_id: uuid,
    created_at: timestamp,
    ordinal: bigint,
  },
  key: ['id'],
  owner: 'none',
});

export const webhookAttempts = table({
  name: 'webhook_attempts',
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
  key: ['webhook_id', 'ordinal'],
  owner: 'none',
});
