import { REMINDER_HOURS, type State } from '../../domain/events/calendar-event.ts';
import type { Response } from '../../domain/events/response.ts';
import { type Queryable, raw, type Sql, sql } from '../../platform/postgres/database.ts';
import { lookupOne } from '../../platform/postgres/lookup.ts';
import { isEventMeantFor } from '../audience.ts';
import type { Row } from '../engine/table.ts';
import type { calendarEvents } from './tables.ts';

// For commands and jobs, past the audience rule.

async function ids(db: Queryable, statement: Sql): Promise<string[]> {
  return (await db.query<{ id: string }>(statement)).map(({ id }) => id);
}

export async function findEventState(db: Queryable, eventId: string): Promise<State | undefined> {
  const [row] = await db.query<Row<typeof calendarEvents>>(
    sql`select * from calendar_events where id = ${eventId}`,
  );
  return (
    row && {
      ids: { eventId, hostId: row.host_id, groupId: row.group_id ?? undefined },
      title: row.title,
      description: row.description,
      location: row.location,
      timeZone: row.time_zone,
      startsAt: row.starts_at,
      endsAt: row.ends_at ?? undefined,
      visibility: row.visibility,
      capacity: row.capacity ?? undefined,
      coverId: row.cover_id ?? undefined,
      isCancelled: row.cancelled,
      goingCount: row.going_count,
      scheduledAt: row.scheduled_at,
      remindedHours: row.reminded_hours ?? undefined,
    }
  );
}

const responseIn =
  (table: string) =>
  async (db: Queryable, eventId: string, memberId: string): Promise<Response | undefined> => {
    const [row] = await db.query<{ response: Response }>(
      sql`select response from ${raw(table)} where event_id = ${eventId} and member_id = ${memberId}`,
    );
    return row?.response;
  };

export const findResponse = responseIn('event_responses');
export const findSuspendedResponse = responseIn('suspended_responses');

export function firstWaiting(db: Queryable, eventId: string, limit: number): Promise<string[]> {
  return ids(
    db,
    sql`select member_id as id from event_responses where event_id = ${eventId} and response = 'Waitlisted'
      order by ordinal limit ${limit}`,
  );
}

/** The next of those who have given one of some responses, by id. */
export function guestsAfter(
  db: Queryable,
  eventId: string,
  responses: readonly Response[],
  afterId: string,
  limit: number,
): Promise<string[]> {
  return ids(
    db,
    sql`select member_id as id from event_responses
      where event_id = ${eventId} and member_id > ${afterId} and response = any(${responses})
      order by member_id limit ${limit}`,
  );
}

/** The next of those who were invited and have not answered, by id. */
export function undecidedAfter(
  db: Queryable,
  eventId: string,
  afterId: string,
  limit: number,
): Promise<string[]> {
  return ids(
    db,
    sql`select member_id as id from event_invitations i where event_id = ${eventId} and member_id > ${afterId}
      and not exists (select from event_responses r where r.event_id = i.event_id and r.member_id = i.member_id)
      order by member_id limit ${limit}`,
  );
}

/** Those for which a reminder may be due. The decision is the event's own. */
export function eventsToRemindOf(db: Queryable, now: Date): Promise<string[]> {
  return ids(
    db,
    sql`select distinct e.id from unnest(${REMINDER_HOURS}::integer[]) hours, calendar_events e
      where e.starts_at > ${now} and e.starts_at <= ${now}::timestamptz + make_interval(hours => hours)
        and e.scheduled_at <= e.starts_at - make_interval(hours => hours)
        and not e.cancelled and (e.reminded_hours is null or e.reminded_hours > hours)`,
  );
}

const isAhead = (now: Sql): Sql => sql`not e.cancelled and coalesce(e.ends_at, e.starts_at) > ${now}`;

export function eventsAheadBy(db: Queryable, hostId: string, now: Date, limit: number): Promise<string[]> {
  return ids(
    db,
    sql`select id from calendar_events e where host_id = ${hostId} and ${isAhead(sql`${now}`)} limit ${limit}`,
  );
}

export function eventIdsIn(db: Queryable, groupId: string, limit: number): Promise<string[]> {
  return ids(db, sql`select id from calendar_events where group_id = ${groupId} limit ${limit}`);
}

export function eventsAnsweredBy(db: Queryable, memberId: string, limit: number): Promise<string[]> {
  return ids(
    db,
    sql`select event_id as id from event_responses where member_id = ${memberId} limit ${limit}`,
  );
}

/** The coming events that a member has answered, if they are suspended. */
export function eventsToSuspendFrom(
  db: Queryable,
  memberId: string,
  now: Date,
  limit: number,
): Promise<string[]> {
  return ids(
    db,
    sql`select e.id from event_responses r join calendar_events e on e.id = r.event_id join members m on m.id = r.member_id
      where r.member_id = ${memberId} and m.suspended and not m.closed and ${isAhead(sql`${now}`)} limit ${limit}`,
  );
}

/** The coming events from which a suspension took a member, if it is over. */
export function eventsToReturnTo(
  db: Queryable,
  memberId: string,
  now: Date,
  limit: number,
): Promise<string[]> {
  const guest = { id: raw('r.member_id'), now: sql`${now}` };
  return ids(
    db,
    sql`select e.id from suspended_responses r join calendar_events e on e.id = r.event_id join members m on m.id = r.member_id
      where r.member_id = ${memberId} and not m.suspended and ${isAhead(guest.now)} and ${isEventMeantFor(guest, 'e')}
      limit ${limit}`,
  );
}

const SCOPES = { member: 'r.member_id', event: 'e.id', group: 'e.group_id' };
export type Scope = keyof typeof SCOPES;

/** A host who has left takes their friendships along, and that must not cost the guests the news of it. */
const stranded = (scope: Scope, id: Sql, now: Sql): Sql => sql`
  select r.event_id as "eventId", r.member_id as "memberId"
  from event_responses r join calendar_events e on e.id = r.event_id join members host on host.id = e.host_id
  where ${raw(SCOPES[scope])} = ${id} and ${isAhead(now)} and not host.closed and r.member_id <> e.host_id
    and not ${isEventMeantFor({ id: raw('r.member_id'), now }, 'e')}`;

/** Responses to coming events that are no longer meant for those who gave them. */
export function strandedResponses(
  db: Queryable,
  { scope, id }: { scope: Scope; id: string },
  now: Date,
  limit: number,
): Promise<{ eventId: string; memberId: string }[]> {
  return db.query(sql`${stranded(scope, sql`${id}`, sql`${now}`)} limit ${limit}`);
}

export const findStrandedResponse = lookupOne<{ memberId: string; now: Date }, object>(
  { memberId: 'uuid', now: 'timestamptz' },
  ({ memberId, now }) => sql`${stranded('member', memberId, now)} limit 1`,
);
