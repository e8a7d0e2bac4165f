import type { Audience } from '../../domain/events/calendar-event.ts';
import type { Response } from '../../domain/events/response.ts';
import {
  bigint,
  counter,
  flag,
  integer,
  nullable,
  oneOf,
  table,
  text,
  timestamp,
  uuid,
} from '../engine/table.ts';
import { hideable } from '../moderation/columns.ts';
import { BY_WORDS, tsvector } from '../search/tables.ts';

export const calendarEvents = table({
  name: 'calendar_events',
  description:
    "Events that members host. One outlasts its host's account, without its texts, so that the guests can see that it is off.",
  columns: {
    id: uuid,
    host_id: uuid,
    created_at: timestamp,
    ordinal: bigint,
    starts_at: timestamp,
    scheduled_at: timestamp,
    updated_at: timestamp,
    revision: integer,
    going_count: counter,
    maybe_count: counter,
    not_going_count: counter,
    waitlisted_count: counter,
    cancelled: flag,
    ...hideable,
    visibility: oneOf<Audience>(),
    group_id: nullable(uuid),
    ends_at: nullable(timestamp),
    capacity: nullable(integer),
    reminded_hours: nullable(integer),
    cover_id: nullable(uuid),
    title: text,
    description: text,
    location: text,
    time_zone: text,
    words: tsvector,
  },
  notes: {
    scheduled_at: 'When its start was last set.',
    reminded_hours: 'How many hours before the start the last reminder was for.',
  },
  key: ['id'],
  indexes: ['(starts_at)', '(coalesce(ends_at, starts_at))', '(host_id)', '(group_id)', BY_WORDS],
  owner: {
    column: 'host_id',
    purge: { set: `title = '', description = '', location = '', time_zone = 'UTC', words = ''` },
    exported: {
      as: 'events',
      select: `id, title, description, location, starts_at, ends_at, time_zone, capacity, visibility, group_id,
        cover_id, cancelled, created_at`,
    },
  },
});

export const COUNTER_OF = {
  Going: 'going_count',
  Maybe: 'maybe_count',
  NotGoing: 'not_going_count',
  Waitlisted: 'waitlisted_count',
} as const satisfies Record<Response, string>;

export const eventResponses = table({
  name: 'event_responses',
  description: "Each member's present answer to a calendar event.",
  columns: {
    event_id: uuid,
    member_id: uuid,
    created_at: timestamp,
    ordinal: bigint,
    response: oneOf<Response>(),
  },
  key: ['event_id', 'member_id'],
  indexes: [`(event_id, ordinal) where response = 'Waitlisted'`, '(member_id)'],
  owner: {
    column: 'member_id',
    purge: 'by events',
    exported: { as: 'event-responses', select: 'event_id, response, created_at' },
  },
});

export const suspendedResponses = table({
  name: 'suspended_responses',
  description:
    'Answers to calendar events that a suspension dropped, kept for when the member is reinstated.',
  columns: { member_id: uuid, event_id: uuid, response: oneOf<Response>() },
  key: ['member_id', 'event_id'],
  indexes: ['(event_id)'],
  owner: { column: 'member_id', purge: 'delete', exported: false },
});

export const eventInvitations = table({
  name: 'event_invitations',
  description: 'Who has been invited to a calendar event.',
  columns: { event_id: uuid, member_id: uuid, by_id: uuid, created_at: timestamp },
  notes: { by_id: "Who invited them. Only the host's invitation lets them see the event." },
  key: ['event_id', 'member_id'],
  indexes: ['(member_id)'],
  owner: {
    column: 'member_id',
    purge: 'delete',
    exported: { as: 'event-invitations', select: 'event_id, created_at' },
  },
});
