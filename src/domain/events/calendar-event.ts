import { z } from 'zod';
import { type Writing, writing } from '../moderation/targets.ts';
import { conflict, invalid } from '../refusal.ts';
import { type EventOf, event, id, instant, itemKey } from '../schema.ts';

const VISIBILITIES = ['Public', 'Friends', 'Invited'] as const;
/** `Group` is for an event in a group, and for no other. */
export const AUDIENCES = [...VISIBILITIES, 'Group'] as const;
export type Audience = (typeof AUDIENCES)[number];

/** How long before the start, nearest first. */
export const REMINDER_HOURS = [1, 24] as const;

/**
 * Holds the responses too, since they must be decided together with the capacity. It can grow long, so it is never
 * folded: its commands take turns, and each is given the state from the read models.
 */
export const streamName = (eventId: string): string => `calendarEvent-${eventId}`;

const ids = { eventId: id, hostId: id, groupId: id.optional() };
export type Ids = z.output<z.ZodObject<typeof ids>>;
const times = { startsAt: instant, endsAt: instant.optional() };
const visibility = z.enum(AUDIENCES);
const capacity = z.int().optional();
const texts = { title: z.string(), description: z.string(), location: z.string(), timeZone: z.string() };
type Texts = z.output<z.ZodObject<typeof texts>>;
const personal = { fields: texts, key: ({ eventId, hostId }: Ids) => itemKey(eventId, hostId) };

const forOthers = ({ eventId, hostId, title, description, location }: Ids & Partial<Texts>): Writing =>
  writing('Event', eventId, hostId, { title, description, location });

export const events = {
  CalendarEventCreated: event({
    summary: 'A member planned an event, and hosts it.',
    facts: { ...ids, ...times, visibility, capacity, coverId: id.optional() },
    personal,
    forOthers,
  }),
  CalendarEventDescribed: event({
    summary: "An event's title, description, location or time zone changed. All four are given.",
    facts: ids,
    personal,
    forOthers,
  }),
  CalendarEventRescheduled: event({ summary: "An event's times changed.", facts: { ...ids, ...times } }),
  CalendarEventVisibilitySet: event({
    summary: 'The host changed who may see an event.',
    facts: { ...ids, visibility },
  }),
  CalendarEventCapacitySet: event({
    summary: 'The number of places at an event changed. Without one, there is no limit.',
    facts: { ...ids, capacity },
  }),
  CalendarEventCoverChanged: event({
    summary: "An event's cover was set or removed.",
    facts: { ...ids, coverId: id.optional(), replaces: id.optional() },
  }),
  CalendarEventReminderDue: event({
    summary: 'The time came to remind the guests of an event, `hours` before `startsAt`.',
    facts: { ...ids, startsAt: instant, hours: z.int() },
  }),
  CalendarEventCancelled: event({
    summary: 'An event was called off. Without `byId`, its host closed their account.',
    facts: { ...ids, byId: id.optional() },
  }),
  CalendarEventDeleted: event({
    summary: 'An event was deleted, with its responses and invitations.',
    facts: ids,
    erases: ({ eventId }) => [eventId],
  }),
};
export type Event = EventOf<typeof events>;

export interface Plan extends Texts {
  readonly startsAt: string;
  readonly endsAt?: string;
  readonly visibility: Audience;
  readonly capacity?: number;
  readonly coverId?: string;
}

export interface State extends Plan {
  readonly ids: Ids;
  readonly isCancelled: boolean;
  readonly goingCount: number;
  /** When the start was last set. */
  readonly scheduledAt: string;
  /** The last reminder that has been sent for that start. */
  readonly remindedHours?: number;
}

export const isOver = ({ startsAt, endsAt }: Pick<Plan, 'startsAt' | 'endsAt'>, now: Date): boolean =>
  new Date(endsAt ?? startsAt) <= now;

export function requireAhead(state: State, now: Date): void {
  if (state.isCancelled) throw conflict('This event has been cancelled.');
  if (isOver(state, now)) throw conflict('This event is over.');
}

function requireTimes(startsAt: string, endsAt: string | undefined, now: Date, isNewStart: boolean): void {
  if (isNewStart && new Date(startsAt) <= now) throw invalid('startsAt', 'This must be in the future.');
  if (endsAt && endsAt <= startsAt) throw invalid('endsAt', 'This must be after the start.');
}

function requireFitting({ groupId }: Ids, visibility: Audience): void {
  if ((visibility === 'Group') === Boolean(groupId)) return;
  throw groupId
    ? invalid('visibility', "An event in a group has the group's audience. Leave this out.")
    : invalid('groupId', 'This is required for the visibility Group.');
}

export function create(ids: Ids, plan: Plan, now: Date): Event[] {
  requireFitting(ids, plan.visibility);
  requireTimes(plan.startsAt, plan.endsAt, now, true);
  return [{ type: 'CalendarEventCreated', data: { ...ids, ...plan } }];
}

/** A `capacity` of 0 lifts the limit, and null removes the cover or the end. */
export type Changes = Partial<Omit<Plan, 'coverId' | 'endsAt'> & Record<'coverId' | 'endsAt', string | null>>;

/** An event whose start alone is moved keeps its length. */
function reschedule(was: State, { startsAt = was.startsAt, ...changes }: Changes, now: Date): Event[] {
  const shift = Date.parse(startsAt) - Date.parse(was.startsAt);
  const shiftedEnd = was.endsAt && new Date(Date.parse(was.endsAt) + shift).toISOString();
  const endsAt = changes.endsAt === null ? undefined : (changes.endsAt ?? shiftedEnd);
  if (shift === 0 && endsAt === was.endsAt) return [];
  requireTimes(startsAt, endsAt, now, shift !== 0);
  return [{ type: 'CalendarEventRescheduled', data: { ...was.ids, startsAt, endsAt } }];
}

function describe(was: State, changes: Changes): Event[] {
  const { title = was.title, description = was.description } = changes;
  const { location = was.location, timeZone = was.timeZone } = changes;
  const now = { title, description, location, timeZone };
  const isSame = Object.entries(now).every(([field, text]) => was[field as keyof Texts] === text);
  return isSame ? [] : [{ type: 'CalendarEventDescribed', data: { ...was.ids, ...now } }];
}

export function change(was: State, changes: Changes, now: Date): Event[] {
  const { ids } = was;
  const { visibility = was.visibility } = changes;
  const capacity = (changes.capacity ?? was.capacity) || undefined;
  const coverId = changes.coverId === null ? undefined : (changes.coverId ?? was.coverId);
  if (was.isCancelled) throw conflict('This event has been cancelled.');
  requireFitting(ids, visibility);
  if (capacity && capacity < was.goingCount)
    throw conflict(`${was.goingCount} are going, so the capacity cannot be lower.`);

  const events = [...describe(was, changes), ...reschedule(was, changes, now)];
  if (visibility !== was.visibility)
    events.push({ type: 'CalendarEventVisibilitySet', data: { ...ids, visibility } });
  if (capacity !== was.capacity)
    events.push({ type: 'CalendarEventCapacitySet', data: { ...ids, capacity } });
  if (coverId !== was.coverId)
    events.push({ type: 'CalendarEventCoverChanged', data: { ...ids, coverId, replaces: was.coverId } });
  return events;
}

export function cancel(state: State, byId: string | undefined, now: Date): Event[] {
  if (state.isCancelled) return [];
  requireAhead(state, now);
  return [{ type: 'CalendarEventCancelled', data: { ...state.ids, byId } }];
}

const HOUR = 3_600_000;

/** Only the nearest reminder that is due, and none whose moment had passed when the start was set. */
export function remind(state: State, now: Date): Event[] {
  const { ids, startsAt, scheduledAt, remindedHours, isCancelled } = state;
  const momentOf = (hours: number): Date => new Date(Date.parse(startsAt) - hours * HOUR);
  const hours = REMINDER_HOURS.find((each) => momentOf(each) <= now);
  if (!hours || isCancelled || momentOf(0) <= now || momentOf(hours) < new Date(scheduledAt)) return [];
  if (remindedHours && remindedHours <= hours) return [];
  return [{ type: 'CalendarEventReminderDue', data: { ...ids, startsAt, hours } }];
}

export const discard = ({ ids }: State): Event[] => [{ type: 'CalendarEventDeleted', data: ids }];
