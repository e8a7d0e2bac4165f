import type { Projection, ProjectionHandlers } from '../engine/projection.ts';
import { announcements } from './tables.ts';

const handlers: ProjectionHandlers = {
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
};

export const announcementsProjection: Projection = {
  name: 'announcements',
  version: 1,
  tables: [announcements],
  on: [handlers],
};
