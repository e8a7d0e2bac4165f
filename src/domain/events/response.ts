import { z } from 'zod';
import { type EventOf, event, id } from '../schema.ts';

export const ANSWERS = ['Going', 'Maybe', 'NotGoing'] as const;
export type Answer = (typeof ANSWERS)[number];
export const RESPONSES = [...ANSWERS, 'Waitlisted'] as const;
export type Response = (typeof RESPONSES)[number];

// These are appended to the stream of their calendar event.

const ids = { eventId: id, memberId: id };
type Ids = z.output<z.ZodObject<typeof ids>>;
const response = z.enum(RESPONSES);

export const events = {
  CalendarResponseGiven: event({
    summary: 'A member said whether they will come to an event, perhaps in place of an earlier response.',
    facts: { ...ids, response, replaces: response.optional() },
  }),
  CalendarResponseDropped: event({
    summary:
      "A member's response was dropped, since they can no longer see the event. If `isSuspended`, it is given again when they are reinstated.",
    facts: { ...ids, response, isSuspended: z.boolean().optional() },
  }),
  CalendarPlacePassedOn: event({ summary: 'The first on the waiting list got a place.', facts: ids }),
};
export type Event = EventOf<typeof events>;

export interface Places {
  /** Infinite if there is no limit. */
  readonly free: number;
  /** Those who have waited longest, in order: at least as many as can be given a place. */
  readonly waitingIds: readonly string[];
}

export function passOn(eventId: string, { free, waitingIds }: Places): Event[] {
  return waitingIds
    .slice(0, free)
    .map((memberId) => ({ type: 'CalendarPlacePassedOn', data: { eventId, memberId } }));
}

const vacate = (before: Response | undefined, { eventId }: Ids, places: Places): Event[] =>
  before === 'Going' ? passOn(eventId, { ...places, free: places.free + 1 }) : [];

/** Saying `Going` again keeps one's place in the queue. */
export function respond(before: Response | undefined, ids: Ids, answer: Answer, places: Places): Event[] {
  if (before === answer || (before === 'Waitlisted' && answer === 'Going')) return [];
  const response = answer === 'Going' && places.free === 0 ? 'Waitlisted' : answer;
  return [
    { type: 'CalendarResponseGiven', data: { ...ids, response, replaces: before } },
    ...vacate(before, ids, places),
  ];
}

export function drop(response: Response | undefined, ids: Ids, places: Places, isSuspended = false): Event[] {
  if (!response) return [];
  const data = { ...ids, response, ...(isSuspended && { isSuspended }) };
  return [{ type: 'CalendarResponseDropped', data }, ...vacate(response, ids, places)];
}
