import type { Response } from '../../domain/events/response.ts';
import { found } from '../../domain/refusal.ts';
import { empty, raw, type Sql, sql } from '../../platform/postgres/database.ts';
import { cardFrom, cardOf, type MemberCard } from '../accounts/queries.ts';
import {
  areFriends,
  canSeeEvent,
  canSeeMember,
  type View,
  type Viewer,
  viewerOf,
  viewLookup,
} from '../audience.ts';
import type { Row } from '../engine/table.ts';
import { type GroupCard, groupCardOf } from '../groups/card-queries.ts';
import { type MediaCard, mediaCardsOf } from '../media/card-queries.ts';
import { isHeld } from '../moderation/newcomer-queries.ts';
import { hasMuted } from '../mutes/audience.ts';
import { type Paging, type Slice, slice } from '../paging.ts';
import { matchesTitled } from '../search/titled-queries.ts';
import type { calendarEvents } from './tables.ts';

export interface EventRow extends Row<typeof calendarEvents> {
  /** Null once they have closed their account. */
  readonly host: MemberCard | null;
  readonly group: GroupCard | null;
  readonly cover: MediaCard[] | null;
  readonly response: Response | null;
  readonly waitlist_position: number | null;
  readonly is_invited: boolean;
}

const isInvited = (viewer: Viewer): Sql =>
  sql`exists (select from event_invitations where event_id = e.id and member_id = ${viewer.id})`;

const eventColumns = (viewer: Viewer): Sql => sql`
  e.*, (select ${cardFrom('host')} from members host where host.id = e.host_id and not host.closed) as host,
  ${groupCardOf(raw('e.group_id'))} as "group", ${mediaCardsOf(raw('array[e.cover_id]'))} as cover, mine.response,
  case when mine.response = 'Waitlisted' then (
    select count(*) from event_responses where event_id = e.id and response = 'Waitlisted' and ordinal <= mine.ordinal
  ) end as waitlist_position, ${isInvited(viewer)} as is_invited`;

const visibleEvents = (viewer: Viewer): Sql => sql`
  calendar_events e left join event_responses mine on mine.event_id = e.id and mine.member_id = ${viewer.id}
  where ${canSeeEvent(viewer, 'e')}`;

const eventById = viewLookup<{ id: string }, EventRow>(
  { id: 'uuid' },
  (viewer, { id }) => sql`select ${eventColumns(viewer)} from ${visibleEvents(viewer)} and e.id = ${id}`,
);

export async function findEvent(view: View, id: string): Promise<EventRow | undefined> {
  return (await eventById(view, { id }))[0];
}

export async function requireEvent(view: View, id: string): Promise<EventRow> {
  return found(await findEvent(view, id), 'Event');
}

/** For someone who may act on an event but not see it: its times and numbers, and nothing that anyone wrote. */
export async function requireOutlineOfEvent({ db }: View, id: string): Promise<EventRow> {
  const [row] = await db.query<Row<typeof calendarEvents>>(
    sql`select * from calendar_events where id = ${id}`,
  );
  return {
    ...found(row, 'Event'),
    ...{ title: 'An event that you cannot see', description: '', location: '' },
    ...{ host: null, group: null, cover: null, response: null, waitlist_position: null, is_invited: false },
  };
}

export interface EventFilter {
  readonly from?: Date;
  readonly to?: Date;
  readonly groupId?: string;
  readonly q?: string;
  /** Those that the viewer hosts, or has a response or an invitation to and has not declined. */
  readonly mine?: boolean;
  /** Of those, leaves out the invitations that are unanswered. */
  readonly answered?: boolean;
}

function ownEventIds({ viewerId }: View, answered = false): Sql {
  return sql`
    select id from calendar_events where host_id = ${viewerId}
    union select event_id from event_responses where member_id = ${viewerId}
    ${answered ? empty : sql`union select event_id from event_invitations where member_id = ${viewerId}`}`;
}

/** Those that overlap the period, which begins now unless `from` or `to` says otherwise. */
export function listEvents(view: View, filter: EventFilter, paging: Paging): Promise<Slice<EventRow>> {
  const { to, from = to && to < view.now ? undefined : view.now, groupId, q, mine, answered } = filter;
  const viewer = viewerOf(view);
  const isOwn = sql`e.id in (${ownEventIds(view, answered)})
    and (e.host_id = ${viewer.id} or mine.response is distinct from 'NotGoing')`;
  return slice(view.db.adHoc, paging, {
    select: eventColumns(viewer),
    from: sql`${visibleEvents(viewer)}
      ${from ? sql`and coalesce(e.ends_at, e.starts_at) >= ${from}` : empty}
      ${to ? sql`and e.starts_at <= ${to}` : empty}
      ${groupId ? sql`and e.group_id = ${groupId}` : empty}
      ${q ? sql`and ${matchesTitled('e', q)}` : empty}
      ${mine ? sql`and ${isOwn}` : empty}`,
    orderBy: [sql`e.starts_at`, sql`e.ordinal`],
  });
}

export type RecommendedEventRow = EventRow & { readonly friends_count: number };

/** Coming events that the viewer has not answered: those that most friends go to first, then the fullest. */
export function listRecommendedEvents(view: View, paging: Paging): Promise<Slice<RecommendedEventRow>> {
  const viewer = viewerOf(view);
  const friendsCount = sql`(
    select count(*) from event_responses r where r.event_id = e.id and r.response = 'Going'
      and ${areFriends(viewer.id, raw('r.member_id'))} and ${canSeeMember(viewer, raw('r.member_id'))})`;
  return slice(view.db.adHoc, paging, {
    select: sql`${eventColumns(viewer)}, ${friendsCount} as friends_count`,
    from: sql`${visibleEvents(viewer)} and e.starts_at > ${viewer.now} and not e.cancelled
      and e.host_id <> ${viewer.id} and mine.response is null and not ${hasMuted(viewer, raw('e.host_id'))}
      and not ${isHeld(raw('e.host_id'))}`,
    orderBy: [friendsCount, sql`e.going_count`, sql`e.ordinal`],
  });
}

export interface ResponseRow {
  readonly member: MemberCard;
  readonly response: Response;
  readonly created_at: string;
}

/** Who has declined is for the host and themselves. */
export function listResponses(
  view: View,
  { id, host_id }: EventRow,
  only: Response | undefined,
  paging: Paging,
): Promise<Slice<ResponseRow>> {
  const viewer = viewerOf(view);
  return slice(view.db, paging, {
    select: sql`${cardOf(raw('r.member_id'))} as member, r.response, r.created_at`,
    from: sql`event_responses r where r.event_id = ${id} ${only ? sql`and r.response = ${only}` : empty}
      and (r.response <> 'NotGoing' or ${viewer.id} in (${host_id}::uuid, r.member_id))
      and ${canSeeMember(viewer, raw('r.member_id'))}`,
    orderBy: [sql`r.ordinal`],
  });
}
