import { z } from 'zod';
import { type Aggregate, type EventOf, event, id } from '../schema.ts';

export const stream = (announcementId: string): Aggregate<State, Event> => ({
  name: `announcementProgress-${announcementId}`,
  initial: { recipientCount: 0, isComplete: false },
  evolve: (_state, { data }) => data,
  lastEventSuffices: true,
});

export const events = {
  AnnouncementSpread: event({
    summary: 'An announcement has reached `recipientCount` members: all with an id up to `lastMemberId`.',
    facts: {
      announcementId: id,
      lastMemberId: id.optional(),
      recipientCount: z.int(),
      isComplete: z.boolean(),
    },
  }),
};
export type Event = EventOf<typeof events>;

export interface State {
  readonly lastMemberId?: string;
  readonly recipientCount: number;
  readonly isComplete: boolean;
}

export interface Batch {
  readonly afterId: string | undefined;
  readonly memberIds: readonly string[];
  readonly isLast: boolean;
}

/** A batch counts only if it began where the last one ended, so one that is done twice counts once. */
export function advance(state: State, announcementId: string, batch: Batch): Event[] {
  if (state.isComplete || state.lastMemberId !== batch.afterId) return [];
  const data = {
    announcementId,
    lastMemberId: batch.memberIds.at(-1) ?? state.lastMemberId,
    recipientCount: state.recipientCount + batch.memberIds.length,
    isComplete: batch.isLast,
  };
  return [{ type: 'AnnouncementSpread', data }];
}
