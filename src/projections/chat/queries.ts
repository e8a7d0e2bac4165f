import type { Role } from '../../domain/chat/group.ts';
import { found } from '../../domain/refusal.ts';
import { type Queryable, sql } from '../../platform/postgres/database.ts';
import { lookup } from '../../platform/postgres/lookup.ts';
import { type View, viewLookup } from '../audience.ts';
import { canSeeSeat, holdsSeat, isRequest, sendsReceipts } from './audience.ts';

export type ConversationType = 'direct' | 'group';

/** The viewer's place in a conversation. */
export interface Seat {
  readonly type: ConversationType;
  readonly partnerId: string | null;
  readonly lastSequence: number;
  readonly isRequest: boolean;
  readonly sendsReceipts: boolean;
}

const ownSeat = viewLookup<{ id: string }, Seat>(
  { id: 'uuid' },
  (viewer, { id }) => sql`
    select c.type, seat.partner_id as "partnerId", c.last_sequence as "lastSequence",
      ${isRequest('seat')} as "isRequest", ${sendsReceipts('seat')} as "sendsReceipts"
    from conversation_seats seat, conversations c
    where seat.conversation_id = ${id} and c.id = ${id} and ${holdsSeat(viewer, 'seat')}`,
);

export async function findSeat(view: View, conversationId: string): Promise<Seat | undefined> {
  return (await ownSeat(view, { id: conversationId }))[0];
}

export async function requireSeat(view: View, conversationId: string): Promise<Seat> {
  return found(await findSeat(view, conversationId), 'Conversation');
}

const visibleSeats = viewLookup<{ id: string }, { id: string }>(
  { id: 'uuid' },
  (viewer, { id }) => sql`
    select member_id as id from conversation_seats seat where conversation_id = ${id} and ${canSeeSeat(viewer, 'seat')}`,
);

/** Those in a conversation whom the viewer may see. It does not ask whether the viewer is one of them. */
export async function visibleMemberIds(view: View, conversationId: string): Promise<string[]> {
  return (await visibleSeats(view, { id: conversationId })).map(({ id }) => id);
}

/** For a viewer who is in it, and is listed too. A direct conversation across a block is not found. */
export async function requireConversationMembers(
  view: View,
  conversationId: string,
): Promise<{ type: ConversationType; memberIds: string[] }> {
  const [{ type }, memberIds] = await Promise.all([
    requireSeat(view, conversationId),
    visibleMemberIds(view, conversationId),
  ]);
  return { type, memberIds };
}

const MOST_PARTNERS = 5000;

const partners = viewLookup<object, { ids: string[] }>(
  {},
  (viewer) => sql`
    select array(
      select other.member_id from conversation_seats own, lateral (
        select member_id from conversation_seats seat
        where seat.conversation_id = own.conversation_id and seat.member_id <> own.member_id and ${canSeeSeat(viewer, 'seat')}
          and not ${isRequest('seat')}
        offset 0) other
      where ${holdsSeat(viewer, 'own')} and not ${isRequest('own')}
      group by other.member_id order by bool_and(own.partner_id is null), max(own.ordinal) desc, other.member_id
      limit ${MOST_PARTNERS}) as ids`,
);

/** Those who share a conversation with the viewer that is no request. Past the limit, the latest direct conversations come first. */
export async function chatPartnerIds(view: View): Promise<string[]> {
  return (await partners(view, {}))[0]?.ids ?? [];
}

export interface RosterEntry {
  readonly id: string;
  readonly role: Role;
  readonly muted: boolean;
}

/** Past the audience rule: everyone who is in a conversation. */
export const rosterOf = lookup<{ conversationId: string }, RosterEntry>(
  { conversationId: 'uuid' },
  ({ conversationId }) => sql`
    select member_id as id, role, muted from conversation_seats where conversation_id = ${conversationId} and not has_left`,
);

export async function groupIdsOf(db: Queryable, memberId: string, limit: number): Promise<string[]> {
  const rows = await db.query<{ id: string }>(sql`
    select conversation_id as id from conversation_seats
    where member_id = ${memberId} and partner_id is null and not has_left limit ${limit}`);
  return rows.map(({ id }) => id);
}
