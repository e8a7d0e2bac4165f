import { raw, type Sql, sql } from '../../platform/postgres/database.ts';
import { lookup } from '../../platform/postgres/lookup.ts';
import type { Viewer } from '../audience.ts';
import { holdsSeat, reachesSeat, stands } from './audience.ts';

/** A member, and a message that they have not read. */
export interface Unread {
  readonly memberId: string;
  readonly messageId: string;
  readonly senderId: string;
}

/** Each member is the viewer at their own seat. Nothing in a conversation expires, so the time plays no part. */
const holder: Viewer = { id: raw('seat.member_id'), now: sql`null::timestamptz` };
const wantsNews = sql`not seat.muted and ${holdsSeat(holder, 'seat')}`;
const isUnread = sql`${reachesSeat(holder, 'm', 'seat')} and ${stands('m')}
  and m.sequence > seat.read_sequence and m.sender_id <> seat.member_id`;
const unreadColumns = sql`seat.member_id as "memberId", m.id as "messageId", m.sender_id as "senderId"`;

/** In a direct conversation: this sender's latest message, if the other has yet to read it and has not muted them. */
export const latestUnreadFrom = lookup<{ conversationId: string; senderId: string }, Unread>(
  { conversationId: 'uuid', senderId: 'uuid' },
  ({ conversationId, senderId }) => sql`
    select ${unreadColumns} from conversation_seats seat, lateral (
      select m.id, m.sender_id from messages m where m.sender_id = ${senderId} and ${isUnread}
      order by m.sequence desc limit 1) m
    where seat.conversation_id = ${conversationId} and seat.member_id <> ${senderId} and ${wantsNews}`,
);

const isUnreadIn = (memberId: Sql, conversationId: Sql): Sql => sql`n.member_id = ${memberId}
  and n.status = 'Unread' and not n.deleted and n.context ->> 'conversationId' = ${conversationId}::text`;

/** A member's unread notifications of a conversation's messages before this one. A backlog goes in several turns. */
export const earlierNotifications = lookup<{ memberId: string; messageId: string }, { id: string }>(
  { memberId: 'uuid', messageId: 'uuid' },
  ({ memberId, messageId }) => sql`
    select n.id from messages latest, lateral (
      select n.id from notifications n
      where ${isUnreadIn(memberId, raw('latest.conversation_id'))}
        and (select sequence from messages where id = n.message_id) < latest.sequence
      order by n.ordinal limit 50) n
    where latest.id = ${messageId}`,
);

export const unreadNotificationsOf = lookup<{ conversationId: string; messageId: string }, { id: string }>(
  { conversationId: 'uuid', messageId: 'uuid' },
  ({ conversationId, messageId }) => sql`
    select n.id from conversation_seats seat, lateral (
      select n.id from notifications n
      where ${isUnreadIn(raw('seat.member_id'), conversationId)} and n.message_id = ${messageId} order by n.ordinal) n
    where seat.conversation_id = ${conversationId}`,
);

/** The first unread message of each member who has one, and has not muted the conversation. */
export const firstUnreadIn = lookup<{ conversationId: string }, Unread>(
  { conversationId: 'uuid' },
  ({ conversationId }) => sql`
    select ${unreadColumns} from conversation_seats seat, lateral (
      select m.id, m.sender_id from messages m where ${isUnread} order by m.sequence limit 1) m
    where seat.conversation_id = ${conversationId} and ${wantsNews}`,
);

/** Everyone who is or ever was in a conversation. */
export const everyoneEverIn = lookup<{ conversationId: string }, { memberId: string; isDirect: boolean }>(
  { conversationId: 'uuid' },
  ({ conversationId }) => sql`
    select member_id as "memberId", partner_id is not null as "isDirect"
    from conversation_seats where conversation_id = ${conversationId}`,
);

/** Those of these notifications that have been made, even if since deleted. */
export const existingNotifications = lookup<{ ids: readonly string[] }, { id: string }>(
  { ids: 'uuid[]' },
  ({ ids }) => sql`select id from notifications where id = any(${ids})`,
);
