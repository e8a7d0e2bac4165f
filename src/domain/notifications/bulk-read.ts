import { z } from 'zod';
import { type Aggregate, type EventOf, event, id } from '../schema.ts';

export const stream = (bulkReadId: string): Aggregate<null, Event> => ({
  name: `bulkRead-${bulkReadId}`,
  initial: null,
  evolve: () => null,
});

export const events = {
  NotificationsReadInBulk: event({
    summary: 'A member read many notifications at once. It follows their `NotificationMarked` events.',
    facts: { memberId: id, count: z.int() },
  }),
};
export type Event = EventOf<typeof events>;

export function record(memberId: string, count: number): Event[] {
  return count > 0 ? [{ type: 'NotificationsReadInBulk', data: { memberId, count } }] : [];
}
