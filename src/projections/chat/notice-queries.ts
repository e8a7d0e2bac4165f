import { raw, sql } from '../../platform/postgres/database.ts';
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

/** Those who have yet to read this message, and have not muted its conversation. */
export const awaitingMessage = lookup<{ messageId: string }, Unread>(
  { messageId: 'uuid' },
  ({ messageId }) => sql`
    select ${unreadColumns} from (select * from messages where id = ${messageId} offset 0) m, conversation_seats seat
    where ${isUnread} and ${wantsNews}`,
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
