import { z } from 'zod';
import { type Aggregate, type EventOf, event, id, itemKey } from '../schema.ts';

export const KEPT_DAYS = 30;

/** For its expiry. It is kept in the same append as the report or alert that it is for. */
export const stream = (evidenceId: string): Aggregate<boolean, Event> => ({
  name: `evidence-${evidenceId}`,
  initial: false,
  evolve: () => true,
});

export const events = {
  EvidenceKept: event({
    summary:
      "An item was copied for its open case. `mediaIds` are copies of `sourceIds`. The key is the site's, so the copy outlasts the item and its author.",
    facts: { evidenceId: id, targetId: id, sourceIds: z.array(id), mediaIds: z.array(id) },
    personal: { fields: { text: z.string() }, key: ({ evidenceId }) => itemKey(evidenceId, evidenceId) },
  }),
  EvidenceExpired: event({
    summary: `A case has been closed for ${KEPT_DAYS} days, and this copy goes.`,
    facts: { evidenceId: id },
    erases: ({ evidenceId }) => [evidenceId],
  }),
};
export type Event = EventOf<typeof events>;

export function expire(isExpired: boolean, evidenceId: string): Event[] {
  return isExpired ? [] : [{ type: 'EvidenceExpired', data: { evidenceId } }];
}
