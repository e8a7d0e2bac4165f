import type { MessageType } from '../../domain/chat/message.ts';
import type { Reaction } from '../../domain/posts/reaction.ts';
import { found } from '../../domain/refusal.ts';
import { empty, onlyRow, raw, type Sql, sql } from '../../platform/postgres/database.ts';
import { lookupOne } from '../../platform/postgres/lookup.ts';
import { cardOf, type MemberCard } from '../accounts/queries.ts';
import { canSeeMember, type View, type Viewer, viewerOf, viewLookup } from '../audience.ts';
import { type MediaCard, mediaCardsOf } from '../media/card-queries.ts';
import { changesSince, eventsSoFar, type Paging, requireCursorOfLength, type Slice } from '../paging.ts';
import { canKnowOfMessage, holdsSeat, reachesSeat, stands } from './audience.ts';

export type Quote = Pick<MessageRow, 'id' | 'sender' | 'type' | 'content' | 'isDeleted'>;

export interface MessageRow {
  readonly id: string;
  readonly conversationId: string;
  readonly sender: MemberCard;
  readonly sequence: number;
  readonly version: number;
  readonly type: MessageType;
  readonly content: string;
  readonly media: MediaCard[] | null;
  readonly reactions: { userId: string; type: Reaction }[] | null;
  readonly replyToId: string | null;
  readonly replyTo: Quote | null;
  readonly storyId: string | null;
  readonly clientMessageId: string | null;
  readonly isDeleted: boolean;
  readonly createdAt: string;
  readonly editedAt: string | null;
}

/** Null where the viewer may not know of the quoted message: it is from before they joined, or across a block. */
const quoteIn = (viewer: Viewer): Sql => sql`case when m.reply_to_id is not null then (
  select json_build_object('id', quoted.id, 'sender', ${cardOf(raw('quoted.sender_id'))}, 'type', quoted.type,
    'content', case when ${stands('quoted')} then quoted.content else '' end,
    'isDeleted', not ${stands('quoted')})
  from messages quoted where quoted.id = m.reply_to_id and ${canKnowOfMessage(viewer, 'quoted')}) end`;

/** Of the row `m`. What does not stand comes without its content, so a hidden message reads as an unsent one. */
function messageColumns(viewer: Viewer): Sql {
  const ifStanding = (value: Sql): Sql => sql`case when ${stands('m')} then ${value} end`;
  const reactions = sql`(
    select json_agg(json_build_object('userId', r.member_id, 'type', r.reaction) order by r.ordinal)
    from message_reactions r where r.message_id = m.id and ${canSeeMember(viewer, raw('r.member_id'))})`;
  return sql`
    m.id, m.conversation_id as "conversationId", ${cardOf(raw('m.sender_id'))} as sender, m.sequence, m.type,
    coalesce(${ifStanding(raw('m.content'))}, '') as content, ${ifStanding(mediaCardsOf(raw('m.media_ids')))} as media,
    ${ifStanding(reactions)} as reactions, m.reply_to_id as "replyToId",
    ${ifStanding(quoteIn(viewer))} as "replyTo", m.story_id as "storyId",
    ${ifStanding(raw('m.client_message_id'))} as "clientMessageId", not ${stands('m')} as "isDeleted",
    m.changed_ordinal as version, m.created_at as "createdAt", m.edited_at as "editedAt"`;
}

const knownMessage = viewLookup<{ id: string }, MessageRow>(
  { id: 'uuid' },
  (viewer, { id }) =>
    sql`select ${messageColumns(viewer)} from messages m where m.id = ${id} and ${canKnowOfMessage(viewer, 'm')}`,
);

/** Also finds what is left of a deleted one. */
export async function findMessage(view: View, id: string): Promise<MessageRow | undefined> {
  return (await knownMessage(view, { id }))[0];
}

export async function requireMessage(view: View, id: string): Promise<MessageRow> {
  const message = await findMessage(view, id);
  return found(message?.isDeleted ? undefined : message, 'Message');
}

const ownMessage = viewLookup<{ id: string }, MessageRow>(
  { id: 'uuid' },
  (viewer, { id }) => sql`select ${messageColumns(viewer)} from messages m where m.id = ${id}`,
);

/** For the answer to a send: a message that got through is its sender's to see, even if they were removed just after. */
export async function findJustSent(view: View, id: string): Promise<MessageRow | undefined> {
  return (await ownMessage(view, { id }))[0];
}

/**
 * How many messages past `after` the viewer can see from their `seat`, of the senders (`writer`) that pass a test.
 * It subtracts running counts, so its cost goes with the number of senders and deletions, not of messages.
 */
export function countMessages(viewer: Viewer, after: Sql, senders: Sql = sql`true`): Sql {
  const theirs = sql`sender_id = writer.member_id and conversation_id = writer.conversation_id`;
  return sql`(
    select coalesce(sum(writer.sent_count
      - coalesce((select sender_sequence from messages where ${theirs} and sequence <= ${after} order by sequence desc limit 1), 0)
      - (select count(*) from messages where ${theirs} and sequence > ${after} and (deleted or hidden))), 0)::integer
    from conversation_seats writer
    where writer.conversation_id = seat.conversation_id and writer.last_sent_sequence > ${after} and ${senders}
      and ${canSeeMember(viewer, raw('writer.member_id'))})`;
}

/** For a conversation that the viewer is known to be in. Its cursor is a sequence. */
export async function listMessages(
  view: View,
  conversationId: string,
  paging: Paging,
): Promise<Slice<MessageRow>> {
  const { cursor, offset, limit, sortOrder } = paging;
  requireCursorOfLength(cursor, 1);
  const viewer = viewerOf(view);
  const ownSeat = sql`seat.conversation_id = ${conversationId} and seat.member_id = ${viewer.id}`;
  const pastCursor = cursor
    ? sql`and m.sequence ${raw(sortOrder === 'asc' ? '>' : '<')} ${cursor[0]}::bigint`
    : empty;

  // The mark is taken first: a change that lands between the two reads is then told twice rather than never.
  const { total, mark } = await onlyRow<{ total: number; mark: number }>(
    view.db,
    sql`select ${countMessages(viewer, raw('seat.joined_after'))} as total, ${eventsSoFar} as mark
      from conversation_seats seat where ${ownSeat}`,
  );
  const rows = await view.db.query<MessageRow>(sql`
    select ${messageColumns(viewer)} from conversation_seats seat, lateral (
      select * from messages m where ${reachesSeat(viewer, 'm', 'seat')} and ${stands('m')} ${pastCursor}
      order by m.sequence ${raw(sortOrder)} offset ${cursor ? 0 : offset} limit ${limit + 1}) m
    where ${ownSeat} order by m.sequence ${raw(sortOrder)}`);
  const last = rows.length > limit ? rows[limit - 1] : undefined;
  return { items: rows.slice(0, limit), total, mark, next: last && [last.sequence] };
}

/** In one of the viewer's conversations, or in all of them. */
export function listMessageChanges(
  view: View,
  since: number,
  limit: number,
  conversationId?: string,
): Promise<Slice<MessageRow>> {
  const viewer = viewerOf(view);
  const inChosen = conversationId ? sql`and seat.conversation_id = ${conversationId}` : empty;
  return changesSince(view.db, since, limit, {
    select: messageColumns(viewer),
    // The inner query leaves the planner one way in: each conversation's index of changes.
    from: sql`conversation_seats seat, lateral (
        select * from messages where conversation_id = seat.conversation_id and changed_ordinal > ${since} offset 0) m
      where ${holdsSeat(viewer, 'seat')} ${inChosen} and ${reachesSeat(viewer, 'm', 'seat')}`,
    changedAt: sql`m.changed_ordinal`,
  });
}

/** Past the audience rule. There is none for a message whose sender had left the group. */
export const findPlaceOfMessage = lookupOne<{ id: string }, { conversationId: string; senderId: string }>(
  { id: 'uuid' },
  ({ id }) =>
    sql`select conversation_id as "conversationId", sender_id as "senderId" from messages where id = ${id}`,
);

export const findMessageReaction = lookupOne<
  { messageId: string; memberId: string },
  { conversationId: string }
>(
  { messageId: 'uuid', memberId: 'uuid' },
  ({ messageId, memberId }) => sql`
    select m.conversation_id as "conversationId" from message_reactions r join messages m on m.id = r.message_id
    where r.message_id = ${messageId} and r.member_id = ${memberId}`,
);
