import { found } from '../../domain/refusal.ts';
import type { Outcome } from '../../domain/webhooks/delivery.ts';
import type { Topic } from '../../domain/webhooks/webhook.ts';
import { type Queryable, sql } from '../../platform/postgres/database.ts';
import { lookup } from '../../platform/postgres/lookup.ts';
import type { Row } from '../engine/table.ts';
import { type Paging, type Slice, slice } from '../paging.ts';
import type { webhooks } from './tables.ts';

export type WebhookRow = Row<typeof webhooks>;

const everyWebhook = lookup<object, WebhookRow>(
  { unused: 'int' },
  () => sql`select * from webhooks order by id`,
);

/** There are few: registration sees to that. */
export function allWebhooks(db: Queryable): Promise<WebhookRow[]> {
  return everyWebhook(db, {});
}

export function listWebhooks(db: Queryable, paging: Paging): Promise<Slice<WebhookRow>> {
  return slice(db, paging, { select: sql`*`, from: sql`webhooks where true`, orderBy: [sql`ordinal`] });
}

export async function requireWebhook(db: Queryable, id: string): Promise<WebhookRow> {
  return found((await db.query<WebhookRow>(sql`select * from webhooks where id = ${id}`))[0], 'Webhook');
}

export interface AttemptRow {
  readonly deliveryId: string;
  readonly event: Topic;
  readonly isTest: boolean;
  readonly attempt: number;
  readonly outcome: Outcome;
  readonly statusCode: number | null;
  readonly durationMs: number;
  readonly attemptedAt: string;
  readonly retryAt: string | null;
}

export function listAttempts(db: Queryable, webhookId: string, paging: Paging): Promise<Slice<AttemptRow>> {
  return slice(db, paging, {
    select: sql`delivery_id as "deliveryId", topic as event, is_test as "isTest", attempt, outcome,
      status_code as "statusCode", duration_ms as "durationMs", attempted_at as "attemptedAt", retry_at as "retryAt"`,
    from: sql`webhook_attempts where webhook_id = ${webhookId}`,
    orderBy: [sql`ordinal`],
  });
}
