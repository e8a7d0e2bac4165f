import type { Recorded } from '../../domain/events.ts';
import { sql } from '../../platform/postgres/database.ts';
import type { Numbered, ProjectionHandlers } from '../engine/projection.ts';
import type { Rows } from '../engine/rows.ts';
import type { Row } from '../engine/table.ts';
import { openDirect, seatKey } from './conversations.ts';
import type { Sequences } from './sequences.ts';
import { conversations, messageReactions, messages, seats } from './tables.ts';

/** An event changes one message at most, so `changed_ordinal` puts all changes in one order. */
function change(rows: Rows, id: string, ordinal: number, values: Partial<Row<typeof messages>> = {}): void {
  rows.patch(messages, { id }, { ...values, changed_ordinal: ordinal });
}

function fileChanged(
  { data, ordinal }: Recorded<'MediaProcessed' | 'MediaFailed' | 'MediaDeleted'> & Numbered,
  rows: Rows,
): void {
  if (data.use === 'Message') change(rows, data.itemId, ordinal);
}

export const messageHandlers = (sequences: Sequences): ProjectionHandlers => ({
  MessageSent(event, rows) {
    const { data, time, ordinal } = event;
    const sender = { conversationId: data.conversationId, memberId: data.senderId };
    if (data.recipientId) openDirect(rows, sequences, event, sender, data.recipientId);
    const numbers = sequences.number(data.conversationId, data.senderId);
    if (!numbers) return;

    const { sequence, sentCount } = numbers;
    rows.put(messages, {
      id: data.messageId,
      conversation_id: data.conversationId,
      sender_id: data.senderId,
      sequence,
      sender_sequence: sentCount,
      type: data.type,
      content: data.content ?? '',
      client_message_id: data.clientMessageId,
      media_ids: data.mediaIds,
      reply_to_id: data.replyToId,
      story_id: data.storyId,
      created_at: time,
      ordinal,
      changed_ordinal: ordinal,
    });
    rows.patch(conversations, { id: data.conversationId }, { last_sequence: sequence });
    rows.patch(seats, seatKey(sender), { sent_count: sentCount, last_sent_sequence: sequence });
  },
  MessageEdited: ({ data, time, ordinal }, rows) =>
    change(rows, data.messageId, ordinal, { content: data.content ?? '', edited_at: time }),
  MessageDeleted({ data: { messageId }, ordinal }, rows) {
    change(rows, messageId, ordinal, { deleted: true, content: '', client_message_id: null, media_ids: [] });
    rows.run(sql`delete from message_reactions where message_id = ${messageId}`);
  },
  MessageReactionChanged({ data: { messageId, memberId, reaction }, ordinal }, rows) {
    const key = { message_id: messageId, member_id: memberId };
    if (reaction) rows.put(messageReactions, { ...key, reaction, ordinal });
    else rows.remove(messageReactions, key);
    change(rows, messageId, ordinal);
  },
  ModeratorActed({ data: { targetType, targetId, action }, ordinal }, rows) {
    if (targetType === 'Message' && (action === 'hide' || action === 'unhide'))
      change(rows, targetId, ordinal, { hidden: action === 'hide' });
  },
  MediaProcessed: fileChanged,
  MediaFailed: fileChanged,
  MediaDeleted: fileChanged,
});
