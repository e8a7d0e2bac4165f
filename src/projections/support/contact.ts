import { sql } from '../../platform/postgres/database.ts';
import type { Projection, ProjectionHandlers } from '../engine/projection.ts';
import { contactMessages, contactReplies } from './tables.ts';

const handlers: ProjectionHandlers = {
  ContactMessageReceived({ data, time, ordinal }, rows) {
    const { messageId: id, name = '', email = '', subject, message = '' } = data;
    rows.put(contactMessages, { id, name, email, subject, message, created_at: time, ordinal });
  },
  ContactReplyWritten({ data, time, ordinal }, rows) {
    rows.put(contactReplies, {
      id: data.replyId,
      message_id: data.messageId,
      admin_id: data.adminId,
      message: data.message ?? '',
      status: 'Queued',
      created_at: time,
      ordinal,
    });
  },
  ContactReplyMailed({ data }, rows) {
    rows.patch(contactReplies, { id: data.replyId }, { status: data.wasAccepted ? 'Sent' : 'Refused' });
  },
  ContactMessageDeleted({ data: { messageId } }, rows) {
    rows.remove(contactMessages, { id: messageId });
    rows.run(sql`delete from contact_replies where message_id = ${messageId}`);
  },
};

export const contactProjection: Projection = {
  name: 'contact',
  version: 1,
  tables: [contactMessages, contactReplies],
  on: [handlers],
};
