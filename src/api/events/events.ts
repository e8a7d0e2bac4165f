import { z } from 'zod';
import { cancelEvent, changeEvent, createEvent, deleteEvent } from '../../commands/events/events.ts';
import { inviteToEvent, respondToEvent } from '../../commands/events/guests.ts';
import { AUDIENCES } from '../../domain/events/calendar-event.ts';
import { ANSWERS, RESPONSES } from '../../domain/events/response.ts';
import { spellZone } from '../../platform/time-zones.ts';
import {
  findEvent,
  listEvents,
  listResponses,
  requireEvent,
  requireOutlineOfEvent,
} from '../../projections/events/queries.ts';
import { presentUser, UserSummary } from '../../wire/accounts.ts';
import { presentEach, type ViewContext } from '../../wire/context.ts';
import { CalendarEvent, presentEvent } from '../../wire/events.ts';
import { decidesAudience } from '../../wire/field-names.ts';
import {
  choice,
  dateOrTime,
  flag,
  guid,
  guids,
  heading,
  id,
  instant,
  label,
  lastInstant,
  text,
  timestamp,
  timeZone,
  wholeNumber,
} from '../../wire/fields.ts';
import { list } from '../http/lists.ts';
import { created, noContent, ok } from '../http/replies.ts';
import { type Route, route } from '../http/route.ts';

const MOST_PLACES = 1_000_000;
const MOST_INVITED_AT_ONCE = 200;

const time = dateOrTime.meta({
  description: "ISO 8601. Without an offset it is read in the event's time zone.",
});
const fields = {
  title: heading(200),
  description: text(5000),
  startsAt: time,
  endsAt: time,
  timeZone: timeZone.transform(spellZone),
  location: text(500),
  visibility: decidesAudience(choice(AUDIENCES)),
};
const files = { field: 'cover', most: (): number => 1 };

const Guest = UserSummary.extend({ userId: id, response: z.enum(RESPONSES), respondedAt: timestamp }).meta({
  id: 'EventGuest',
});

async function showEvent(context: ViewContext, eventId: string): Promise<z.output<typeof CalendarEvent>> {
  return presentEvent(context, await requireEvent(context.view, eventId));
}

export const eventPlanRoutes: Route[] = [
  route('POST /api/Events', {
    summary: 'Plan an event',
    description:
      "It is for a group's audience, or has a `visibility`, which is `Invited` unless given. The time zone is the caller's unless given.",
    access: 'User',
    files,
    body: z.object({
      ...fields,
      description: fields.description.default(''),
      location: fields.location.default(''),
      endsAt: time.optional(),
      timeZone: fields.timeZone.optional(),
      visibility: fields.visibility.optional(),
      capacity: wholeNumber(1, MOST_PLACES).optional(),
      groupId: decidesAudience(guid).optional(),
    }),
    reply: created(CalendarEvent),
    handle: async (call) => showEvent(call, await createEvent(call.command, call.body, call.files)),
  }),

  route('GET /api/Events', {
    summary: 'The events that the caller may see, soonest first',
    description:
      'From now on, unless `from` is given. `mine` keeps those that they host, are invited to or may go to.',
    access: 'User',
    query: {
      from: instant.optional(),
      to: lastInstant.optional(),
      groupId: guid.optional(),
      mine: flag.default(false),
      q: label(200).optional(),
    },
    reply: list(CalendarEvent, { sortBy: ['startsAt'], sortOrder: 'asc' }),
    handle: (call) => presentEach(call, presentEvent, listEvents(call.view, call.query, call.paging)),
  }),

  route('GET /api/Events/{eventId}', {
    summary: 'An event',
    access: 'User',
    reply: ok(CalendarEvent),
    handle: (call) => showEvent(call, call.params.eventId),
  }),

  route('PUT /api/Events/{eventId}', {
    summary: 'Change an event, as its host',
    description:
      'Changes only the fields that are sent. A new start alone moves the end with it. A `capacity` of 0 lifts the limit.',
    access: 'User',
    files,
    body: z.object({ ...fields, capacity: wholeNumber(0, MOST_PLACES) }).partial(),
    reply: ok(CalendarEvent),
    async handle(call) {
      await changeEvent(call.command, call.params.eventId, call.body, call.files);
      return showEvent(call, call.params.eventId);
    },
  }),

  route('DELETE /api/Events/{eventId}/cover', {
    summary: "Remove an event's cover",
    access: 'User',
    reply: noContent,
    handle: ({ command, params }) => changeEvent(command, params.eventId, { coverId: null }),
  }),

  route('DELETE /api/Events/{eventId}/end', {
    summary: "Leave an event's end open",
    access: 'User',
    reply: noContent,
    handle: ({ command, params }) => changeEvent(command, params.eventId, { endsAt: null }),
  }),

  route('POST /api/Events/{eventId}/cancel', {
    summary: 'Cancel an event, and tell its guests',
    description: 'A host or moderator who cannot see the event is answered without its texts and host.',
    access: 'User',
    reply: ok(CalendarEvent),
    async handle(call) {
      const {
        command,
        view,
        params: { eventId },
      } = call;
      await cancelEvent(command, eventId);
      return presentEvent(
        call,
        (await findEvent(view, eventId)) ?? (await requireOutlineOfEvent(view, eventId)),
      );
    },
  }),

  route('DELETE /api/Events/{eventId}', {
    summary: 'Delete an event, for good',
    description: 'Nobody is told, so cancel one that is still to come.',
    access: 'User',
    reply: noContent,
    handle: ({ command, params }) => deleteEvent(command, params.eventId),
  }),

  route('PUT /api/Events/{eventId}/response', {
    summary: 'Say whether the caller will come',
    description: 'When the event is full, `Going` gives `Waitlisted`. Places are passed on in order.',
    access: 'User',
    body: z.object({ response: choice(ANSWERS) }),
    reply: ok(CalendarEvent),
    async handle(call) {
      await respondToEvent(call.command, call.params.eventId, call.body.response);
      return showEvent(call, call.params.eventId);
    },
  }),

  route('GET /api/Events/{eventId}/responses', {
    summary: "An event's responses, in the order given",
    description: 'Only the host sees who is not going.',
    access: 'User',
    query: { response: choice(RESPONSES).optional() },
    reply: list(Guest, { sortOrder: 'asc' }),
    async handle(call) {
      const event = await requireEvent(call.view, call.params.eventId);
      return presentEach(
        call,
        (context, { member, response, created_at }) => ({
          ...presentUser(context, member),
          userId: member.id,
          response,
          respondedAt: created_at,
        }),
        listResponses(call.view, event, call.query.response, call.paging),
      );
    },
  }),

  route('POST /api/Events/{eventId}/invitations', {
    summary: 'Invite members to an event',
    description: "For its host; and, if it is public or a group's, for anyone who sees it.",
    access: 'User',
    body: z.object({ userIds: guids(MOST_INVITED_AT_ONCE) }),
    reply: created(z.object({ eventId: id, userIds: z.array(id) })),
    async handle({ command, params: { eventId }, body: { userIds } }) {
      await inviteToEvent(command, eventId, userIds);
      return { eventId, userIds };
    },
  }),
];
