import type { Response } from '../../domain/events/response.ts';
import type { Recorded } from '../../domain/events.ts';
import { raw, sql } from '../../platform/postgres/database.ts';
import type { Numbered, Projection, ProjectionHandlers } from '../engine/projection.ts';
import type { Rows } from '../engine/rows.ts';
import type { Row } from '../engine/table.ts';
import { moderationHandlers } from '../moderation/columns.ts';
import { titledVector } from '../search/lexemes.ts';
import {
  COUNTER_OF,
  calendarEvents,
  eventInvitations,
  eventResponses,
  suspendedResponses,
} from './tables.ts';

type EventRow = Row<typeof calendarEvents>;

function textsOf({
  data: { title = '', description = '', location = '', timeZone = 'UTC' },
}: Recorded<'CalendarEventCreated' | 'CalendarEventDescribed'>): Pick<
  EventRow,
  'title' | 'description' | 'location' | 'time_zone' | 'words'
> {
  const words = titledVector(title, `${location} ${description}`);
  return { title, description, location, time_zone: timeZone, words };
}

type Change = Pick<Recorded, 'time' | 'revision'> & { readonly data: { readonly eventId: string } };

function revise({ data, time, revision }: Change, rows: Rows, values: Partial<EventRow>): void {
  rows.patch(calendarEvents, { id: data.eventId }, { ...values, updated_at: time, revision });
}

const eventHandlers: ProjectionHandlers = {
  CalendarEventCreated(event, rows) {
    const { data, time, ordinal, revision } = event;
    rows.put(calendarEvents, {
      id: data.eventId,
      host_id: data.hostId,
      group_id: data.groupId,
      created_at: time,
      scheduled_at: time,
      updated_at: time,
      ordinal,
      revision,
      starts_at: data.startsAt,
      ends_at: data.endsAt,
      visibility: data.visibility,
      capacity: data.capacity,
      cover_id: data.coverId,
      ...textsOf(event),
    });
  },
  CalendarEventDescribed: (event, rows) => revise(event, rows, textsOf(event)),
  CalendarEventRescheduled(event, rows) {
    const { eventId, startsAt, endsAt = null } = event.data;
    rows.run(sql`
      update calendar_events set starts_at = ${startsAt}, scheduled_at = ${event.time}, reminded_hours = null
      where id = ${eventId} and starts_at <> ${startsAt}`);
    revise(event, rows, { ends_at: endsAt });
  },
  CalendarEventVisibilitySet: (event, rows) => revise(event, rows, { visibility: event.data.visibility }),
  CalendarEventCapacitySet: (event, rows) => revise(event, rows, { capacity: event.data.capacity ?? null }),
  CalendarEventCoverChanged: (event, rows) => revise(event, rows, { cover_id: event.data.coverId ?? null }),
  CalendarEventCancelled: (event, rows) => revise(event, rows, { cancelled: true }),
  CalendarEventReminderDue: ({ data }, rows) =>
    rows.patch(calendarEvents, { id: data.eventId }, { reminded_hours: data.hours }),
  CalendarEventDeleted({ data }, rows) {
    rows.remove(calendarEvents, { id: data.eventId });
    for (const { name } of [eventResponses, suspendedResponses, eventInvitations])
      rows.run(sql`delete from ${raw(name)} where event_id = ${data.eventId}`);
  },
};

function replaceResponse(
  { data, time, ordinal }: Numbered & { time: string; data: { eventId: string; memberId: string } },
  rows: Rows,
  before: Response | undefined,
  response: Response | undefined,
): void {
  const key = { event_id: data.eventId, member_id: data.memberId };
  if (response) rows.put(eventResponses, { ...key, response, created_at: time, ordinal });
  else rows.remove(eventResponses, key);
  if (before) rows.increment(calendarEvents, { id: data.eventId }, { [COUNTER_OF[before]]: -1 });
  if (response) rows.increment(calendarEvents, { id: data.eventId }, { [COUNTER_OF[response]]: 1 });
}

const guestHandlers: ProjectionHandlers = {
  CalendarResponseGiven(event, rows) {
    const { eventId, memberId, replaces, response } = event.data;
    replaceResponse(event, rows, replaces, response);
    if (!replaces) rows.remove(suspendedResponses, { member_id: memberId, event_id: eventId });
  },
  CalendarResponseDropped(event, rows) {
    const { eventId, memberId, response, isSuspended } = event.data;
    replaceResponse(event, rows, response, undefined);
    if (isSuspended) rows.put(suspendedResponses, { member_id: memberId, event_id: eventId, response });
  },
  CalendarPlacePassedOn: (event, rows) => replaceResponse(event, rows, 'Waitlisted', 'Going'),
  CalendarInvitationSent: ({ data, time }, rows) =>
    rows.put(eventInvitations, {
      event_id: data.eventId,
      member_id: data.memberId,
      by_id: data.byId,
      created_at: time,
    }),
};

export const eventsProjection: Projection = {
  name: 'calendar',
  version: 1,
  tables: [calendarEvents, eventResponses, suspendedResponses, eventInvitations],
  on: [eventHandlers, guestHandlers, moderationHandlers({ Event: calendarEvents })],
};
