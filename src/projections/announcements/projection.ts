import type { Projection } from '../engine/projection.ts';
import { bigint, counter, flag, nullable, table, text, timestamp, uuid } from '../engine/table.ts';

/** The only copy of the text. A deleted announcement leaves a row without it. */
const announcements = table({
  name: 'announcements',
  columns: {
    id: uuid,
    admin_id: uuid,
    title: text,
    message: text,
    created_at: timestamp,
    ordinal: bigint,
    recipient_count: counter,
    delivered_at: nullable(timestamp),
    deleted: flag,
  },
  key: ['id'],
  indexes: ['(ordinal) where not deleted'],
});

export const announcementsProjection: Projection = {
  name: 'announcements',
  version: 1,
  tables: [announcements],
  on: {
    AnnouncementMade({ data, time, ordinal }, rows) {
      rows.put(announcements, {
        id: data.announcementId,
        admin_id: data.adminId,
        title: data.title ?? '',
        message: data.message ?? '',
        created_at: time,
        ordinal,
      });
    },
    AnnouncementSpread({ data, time }, rows) {
      rows.patch(
        announcements,
        { id: data.announcementId },
        { recipient_count: data.recipientCount, delivered_at: data.isComplete ? time : null },
      );
    },
    AnnouncementDeleted({ data }, rows) {
      rows.patch(announcements, { id: data.announcementId }, { deleted: true, title: '', message: '' });
    },
  },
};
