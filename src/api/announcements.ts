import { z } from 'zod';
import { announce, deleteAnnouncement } from '../commands/announcements.ts';
import { listAnnouncements, requireAnnouncement } from '../projections/announcements/queries.ts';
import { filledText, id, label, timestamp } from '../wire/fields.ts';
import { list } from './http/lists.ts';
import { created, noContent } from './http/replies.ts';
import { type Route, route } from './http/route.ts';

const Announcement = z
  .object({
    id,
    title: z.string(),
    message: z.string(),
    createdBy: id,
    createdAt: timestamp,
    recipientCount: z.int().describe('How many members it has reached so far.'),
    deliveredAt: timestamp.nullable().describe('When it reached the last of them.'),
  })
  .meta({ id: 'Announcement' });

export const announcementRoutes: Route[] = [
  route('POST /api/Announcement', {
    summary: 'Announce something to every member',
    description: 'Each gets one `SystemAnnouncement` notification, in the background.',
    access: 'Admin',
    body: z.object({ title: label(200), message: filledText(5000) }),
    reply: created(Announcement),
    handle: async ({ command, view, body }) => requireAnnouncement(view.db, await announce(command, body)),
  }),

  route('GET /api/Announcement/history', {
    summary: 'The announcements, and how far each has got',
    access: 'Admin',
    reply: list(Announcement),
    handle: ({ view, paging }) => listAnnouncements(view.db, paging),
  }),

  route('DELETE /api/Announcement/{announcementId}', {
    summary: 'Withdraw an announcement from every inbox, and erase it',
    access: 'Admin',
    reply: noContent,
    handle: ({ command, params }) => deleteAnnouncement(command, params.announcementId),
  }),
];
