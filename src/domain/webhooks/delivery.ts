import { z } from 'zod';
import { type Aggregate, type EventOf, event, id, instant } from '../schema.ts';
import { TOPICS } from './webhook.ts';

/** The state is the number of the last attempt that has been recorded. */
export const stream = (deliveryId: string): Aggregate<number, Event> => ({
  name: `delivery-${deliveryId}`,
  initial: 0,
  evolve: (_last, { data }) => data.attempt,
});

export const OUTCOMES = ['delivered', 'rejected', 'unreachable', 'refusedAddress'] as const;
export type Outcome = (typeof OUTCOMES)[number];

export const events = {
  WebhookDeliveryAttempted: event({
    summary: "Something was sent to a webhook's address. Without `retryAt`, that was the last attempt.",
    facts: {
      webhookId: id,
      deliveryId: id,
      topic: z.enum(TOPICS),
      isTest: z.boolean(),
      attempt: z.int(),
      outcome: z.enum(OUTCOMES),
      statusCode: z.int().optional(),
      durationMs: z.int(),
      retryAt: instant.optional(),
    },
  }),
};
export type Event = EventOf<typeof events>;
export type Attempt = Event['data'];

export function record(last: number, attempt: Attempt): Event[] {
  return attempt.attempt > last ? [{ type: 'WebhookDeliveryAttempted', data: attempt }] : [];
}

const PAUSES_SECONDS = [5, 30, 120, 600, 3600, 6 * 3600, 24 * 3600];

/** How long to wait after a failed attempt, unless it was the last. `chance`, from 0 to 1, takes up to a quarter off. */
export function pauseMsAfter(attempt: number, chance: number): number | undefined {
  const seconds = PAUSES_SECONDS[attempt - 1];
  return seconds && Math.round(seconds * 1000 * (1 - chance / 4));
}
