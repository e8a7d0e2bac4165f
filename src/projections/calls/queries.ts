import type { Start } from '../../domain/calls/call.ts';
import type { CallStatus, CallType, ParticipantStatus } from '../../domain/calls/events.ts';
import { found } from '../../domain/refusal.ts';
import { type Queryable, raw, type Sql, sql } from '../../platform/postgres/database.ts';
import { lookup, lookupOne } from '../../platform/postgres/lookup.ts';
import { cardOf, type MemberCard } from '../accounts/queries.ts';
import { canSeeMember, type View, type Viewer, viewerOf, viewLookup } from '../audience.ts';
import { type Paging, type Slice, slice } from '../paging.ts';

export interface CallRow {
  readonly id: string;
  readonly type: CallType;
  readonly status: CallStatus;
  readonly conversationId: string | null;
  readonly callerId: string;
  /** Those that the viewer may see, the caller first. */
  readonly participants:
    | readonly { readonly member: MemberCard; readonly status: ParticipantStatus }[]
    | null;
  readonly ownStatus: ParticipantStatus;
  readonly createdAt: string;
  readonly ringsUntil: string;
  readonly answeredAt: string | null;
  readonly endedAt: string | null;
}

// In every query, "c" is a call and "own" is the viewer's place in it.
const ownCalls = (viewer: Viewer): Sql =>
  sql`call_participants own join calls c on c.id = own.call_id where own.member_id = ${viewer.id}`;

/** Null while the call goes on. A deadline ends it whether or not that has been recorded. */
function endOf({ now }: Viewer): Sql {
  const deadline = sql`case c.status when 'Ringing' then c.rings_until else c.lasts_until end`;
  return sql`coalesce(c.ended_at, case when ${deadline} <= ${now} then ${deadline} end)`;
}

function callStatus(viewer: Viewer): Sql {
  return sql`case when c.ended_at is not null or ${endOf(viewer)} is null then c.status
    when c.status = 'Ringing' then 'Missed' else 'Ended' end`;
}

function statusOf(viewer: Viewer, participantAlias: string): Sql {
  const recorded = raw(`${participantAlias}.status`);
  return sql`case when ${recorded} = 'Ringing' and c.rings_until <= ${viewer.now} then 'Missed'
    when ${recorded} = 'Joined' and ${endOf(viewer)} is not null then 'Left' else ${recorded} end`;
}

/** The viewer may see the caller, and someone besides themselves. */
function canSeeCall(viewer: Viewer): Sql {
  return sql`(${canSeeMember(viewer, raw('c.caller_id'))} and exists (
    select from call_participants other where other.call_id = c.id and other.member_id <> ${viewer.id}
      and ${canSeeMember(viewer, raw('other.member_id'))}))`;
}

const callsUnderWay = (viewer: Viewer): Sql => sql`${ownCalls(viewer)} and own.status in ('Ringing', 'Joined')
  and ${statusOf(viewer, 'own')} = own.status and ${canSeeCall(viewer)}`;

const columns = (viewer: Viewer): Sql => sql`
  c.id, c.type, ${callStatus(viewer)} as status, c.conversation_id as "conversationId", c.caller_id as "callerId",
  (select json_agg(json_build_object('member', ${cardOf(raw('p.member_id'))}, 'status', ${statusOf(viewer, 'p')})
      order by p.member_id <> c.caller_id, p.member_id)
    from call_participants p where p.call_id = c.id and ${canSeeMember(viewer, raw('p.member_id'))}) as participants,
  ${statusOf(viewer, 'own')} as "ownStatus", c.created_at as "createdAt", c.rings_until as "ringsUntil",
  c.answered_at as "answeredAt", ${endOf(viewer)} as "endedAt"`;

export type OwnCallRow = CallRow & { readonly isVisible: boolean };

const ownCall = viewLookup<{ id: string }, OwnCallRow>(
  { id: 'uuid' },
  (viewer, { id }) => sql`
    select ${columns(viewer)}, ${canSeeCall(viewer)} as "isVisible" from ${ownCalls(viewer)} and own.call_id = ${id}`,
);

/** Even one that a block has hidden since: whoever was in it must still be told to hang up. */
export async function findOwnCall(view: View, id: string): Promise<OwnCallRow | undefined> {
  return (await ownCall(view, { id }))[0];
}

export async function requireCall(view: View, id: string): Promise<CallRow> {
  const call = await findOwnCall(view, id);
  return found(call?.isVisible ? call : undefined, 'Call');
}

export async function isRingingFor(view: View, callId: string): Promise<boolean> {
  const call = await findOwnCall(view, callId);
  return call?.isVisible === true && call.ownStatus === 'Ringing';
}

export async function findCurrentCall(view: View): Promise<CallRow | undefined> {
  const viewer = viewerOf(view);
  const [call] = await view.db.query<CallRow>(
    sql`select ${columns(viewer)} from ${callsUnderWay(viewer)} limit 1`,
  );
  return call;
}

export function listCalls(view: View, paging: Paging): Promise<Slice<CallRow>> {
  const viewer = viewerOf(view);
  return slice(view.db, paging, {
    select: columns(viewer),
    from: sql`${ownCalls(viewer)} and ${canSeeCall(viewer)}`,
    orderBy: [raw('own.ordinal')],
  });
}

/** Those of the members who are in a call, or being rung by one. */
export async function engagedAmong({ db, now }: View, memberIds: readonly string[]): Promise<string[]> {
  const each = { id: raw('wanted.id'), now: sql`${now}::timestamptz` };
  const rows = await db.query<{ id: string }>(sql`
    select id from unnest(${memberIds}::uuid[]) wanted (id) where exists (select from ${callsUnderWay(each)})`);
  return rows.map(({ id }) => id);
}

const startColumns = sql`c.id as "callId", c.caller_id as "callerId", c.rings_until as "ringsUntil",
  c.lasts_until as "lastsUntil", array(select p.member_id from call_participants p
    where p.call_id = c.id and p.member_id <> c.caller_id and p.status <> 'Busy' order by 1) as "calleeIds"`;

export const findStart = lookupOne<{ callId: string }, Start>(
  { callId: 'uuid' },
  ({ callId }) => sql`select ${startColumns} from calls c where c.id = ${callId}`,
);

/** The calls, with no end recorded, that a member has had any part in. */
export const openCallsOf = lookup<{ memberId: string }, Start>(
  { memberId: 'uuid' },
  ({ memberId }) => sql`
    select ${startColumns} from call_participants own join calls c on c.id = own.call_id
    where own.member_id = ${memberId} and c.ended_at is null`,
);

const participantsOf = lookup<{ callId: string }, { id: string }>(
  { callId: 'uuid' },
  ({ callId }) =>
    sql`select member_id as id from call_participants where call_id = ${callId} and status <> 'Busy'`,
);

/** The caller, and those for whom it rang. */
export async function participantIds(db: Queryable, callId: string): Promise<string[]> {
  return (await participantsOf(db, { callId })).map(({ id }) => id);
}
