import ical, { type ICalEventData, ICalEventStatus } from 'ical-generator';
import { z } from 'zod';
import { viewAs } from '../../commands/engine/command.ts';
import {
  calendarLinkOf,
  readCalendarToken,
  withdrawCalendarLink,
} from '../../commands/events/calendar-link.ts';
import { generous } from '../../operations/admission.ts';
import { DAY, earlier } from '../../platform/clock.ts';
import type { Settings } from '../../platform/settings.ts';
import { type EventRow, listEvents, requireEvent } from '../../projections/events/queries.ts';
import { titleOf } from '../../wire/events.ts';
import { storable } from '../../wire/fields.ts';
import { noContent, ok, type Writer, written } from '../http/replies.ts';
import { type Route, route } from '../http/route.ts';

const PAST_SHOWN_MS = 30 * DAY;
const SUBSCRIPTION = { offset: 0, limit: 1000, sortBy: 'startsAt', sortOrder: 'asc' } as const;

function statusOf({ cancelled, response }: EventRow): ICalEventStatus {
  if (cancelled) return ICalEventStatus.CANCELLED;
  return response === 'Maybe' || response === 'Waitlisted'
    ? ICalEventStatus.TENTATIVE
    : ICalEventStatus.CONFIRMED;
}

/** iCalendar allows no control character in text but the tab, and line breaks, which the library escapes. */
const plain = (text: string): string => text.replace(/\r\n?/g, '\n').replace(/[^\P{Cc}\t\n]/gu, '');

/** Times are written in UTC, which every calendar app reads alike. */
function entryOf(event: EventRow): ICalEventData {
  return {
    id: event.id,
    sequence: event.revision,
    stamp: new Date(event.updated_at),
    start: new Date(event.starts_at),
    end: event.ends_at && new Date(event.ends_at),
    summary: plain(titleOf(event)),
    description: plain(event.description) || null,
    location: plain(event.location) || null,
    status: statusOf(event),
  };
}

function calendarOf({ SITE_NAME }: Settings, events: readonly EventRow[]): Writer {
  const prodId = { company: 'Kith', product: 'Events' };
  const calendar = ical({
    name: plain(SITE_NAME).replaceAll('\n', ' '),
    prodId,
    events: events.map(entryOf),
  });
  const headers = { 'Content-Type': 'text/calendar; charset=utf-8', 'Cache-Control': 'private, no-store' };
  return (response) => void response.writeHead(200, headers).end(`${calendar}\r\n`);
}

export const calendarRoutes: Route[] = [
  route('GET /api/Events/calendar-link', {
    summary: "The private address of the caller's calendar",
    description: 'Whoever has it can read the events that the caller hosts or may go to.',
    access: 'User',
    reply: ok(z.object({ url: z.url() })),
    handle: async ({ command }) => ({ url: await calendarLinkOf(command) }),
  }),

  route('DELETE /api/Events/calendar-link', {
    summary: 'Withdraw that address',
    description: 'The next one that is asked for is new.',
    access: 'User',
    reply: noContent,
    handle: ({ command }) => withdrawCalendarLink(command),
  }),

  route('GET /api/Events/calendar.ics', {
    summary: "A member's calendar, for calendar apps",
    description: 'Up to 1,000 events, from 30 days ago on.',
    access: 'public',
    // A calendar service makes this call for all of its users, from a few addresses.
    rateLimit: generous('calendar'),
    query: { token: storable.trim().default('') },
    reply: written('text/calendar'),
    async handle({ command, platform, query }) {
      const view = viewAs(command, await readCalendarToken(command, query.token));
      const filter = { from: earlier(view.now, PAST_SHOWN_MS), mine: true, answered: true };
      return calendarOf(platform.settings, (await listEvents(view, filter, SUBSCRIPTION)).items);
    },
  }),

  route('GET /api/Events/{eventId}/calendar.ics', {
    summary: 'An event as iCalendar',
    access: 'User',
    reply: written('text/calendar'),
    handle: async ({ view, platform, params }) =>
      calendarOf(platform.settings, [await requireEvent(view, params.eventId)]),
  }),
];
