import { z } from 'zod';
import { AUDIENCES, isOver } from '../domain/events/calendar-event.ts';
import { RESPONSES } from '../domain/events/response.ts';
import type { EventRow } from '../projections/events/queries.ts';
import { presentUser, UserSummary } from './accounts.ts';
import type { ViewContext } from './context.ts';
import { id, timestamp } from './fields.ts';
import { GroupSummary } from './groups.ts';
import { coverFields, presentCover } from './media.ts';

export const CalendarEvent = z
  .object({
    id,
    title: z.string(),
    description: z.string(),
    startsAt: timestamp,
    endsAt: timestamp.nullable(),
    timeZone: z.string(),
    location: z.string().nullable(),
    capacity: z.int().nullable(),
    ...coverFields,
    groupId: id.nullable(),
    group: GroupSummary.nullable(),
    visibility: z.enum(AUDIENCES),
    host: UserSummary.nullable().meta({ description: 'Null once they have closed their account.' }),
    status: z.enum(['Scheduled', 'Ended', 'Cancelled']),
    goingCount: z.int(),
    maybeCount: z.int(),
    waitlistedCount: z.int(),
    myResponse: z.enum(RESPONSES).nullable(),
    myWaitlistPosition: z.int().nullable(),
    isInvited: z.boolean(),
    isHidden: z.boolean().meta({ description: "By the site's staff. Only its host still sees it." }),
    createdAt: timestamp,
  })
  .meta({ id: 'CalendarEvent' });

/** The texts go with the host's account. */
export const titleOf = ({ title }: EventRow): string => title || 'An event whose host has left';

export function presentEvent(context: ViewContext, event: EventRow): z.output<typeof CalendarEvent> {
  const hasEnded = isOver(
    { startsAt: event.starts_at, endsAt: event.ends_at ?? undefined },
    context.view.now,
  );
  const standing = hasEnded ? 'Ended' : 'Scheduled';
  return {
    id: event.id,
    title: titleOf(event),
    description: event.description,
    startsAt: event.starts_at,
    endsAt: event.ends_at,
    timeZone: event.time_zone,
    location: event.location || null,
    capacity: event.capacity,
    ...presentCover(context, event.cover),
    groupId: event.group_id,
    group: event.group,
    visibility: event.visibility,
    host: event.host && presentUser(context, event.host),
    status: event.cancelled ? 'Cancelled' : standing,
    goingCount: event.going_count,
    maybeCount: event.maybe_count,
    waitlistedCount: event.waitlisted_count,
    myResponse: event.response,
    myWaitlistPosition: event.waitlist_position,
    isInvited: event.is_invited,
    isHidden: event.hidden,
    createdAt: event.created_at,
  };
}
