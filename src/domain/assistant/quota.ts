import { z } from 'zod';
import { type Aggregate, type EventOf, event, id } from '../schema.ts';

const ids = { memberId: id, day: z.iso.date() };
export type Ids = z.output<z.ZodObject<typeof ids>>;

/** How many questions a member has been charged for on one day, in UTC. */
export const stream = ({ memberId, day }: Ids): Aggregate<number, Event> => ({
  name: `assistantQuota-${memberId}_${day}`,
  initial: 0,
  evolve: (_used, { data }) => data.used,
  lastEventSuffices: true,
});

const facts = { ...ids, used: z.int() };

export const events = {
  AssistantQuotaCharged: event({
    summary: "A member put a question to the assistant. `used` is the day's total.",
    facts,
  }),
  AssistantQuotaRefunded: event({
    summary: "The assistant's endpoint failed, so the question does not count.",
    facts,
  }),
};
export type Event = EventOf<typeof events>;

export function charge(used: number, ids: Ids, limit: number): Event[] {
  return used < limit ? [{ type: 'AssistantQuotaCharged', data: { ...ids, used: used + 1 } }] : [];
}

export function refund(used: number, ids: Ids): Event[] {
  return used > 0 ? [{ type: 'AssistantQuotaRefunded', data: { ...ids, used: used - 1 } }] : [];
}
