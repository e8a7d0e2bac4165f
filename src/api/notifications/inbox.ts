import { z } from 'zod';
import { deleteNotification, markAllRead, markNotification } from '../../commands/notifications.ts';
import { statisticsOf } from '../../domain/notifications/statistics.ts';
import { PRIORITIES, STATUSES, type Status, TYPES } from '../../domain/notifications/types.ts';
import { countUnread, tallyNotifications } from '../../projections/notifications/count-queries.ts';
import {
  type InboxFilter,
  listInbox,
  listInboxChanges,
} from '../../projections/notifications/inbox-queries.ts';
import type { Paging, Slice } from '../../projections/paging.ts';
import { presentEach, type ViewContext } from '../../wire/context.ts';
import { choice, choices, flag, guid, guids, id, instant, lastInstant } from '../../wire/fields.ts';
import { Notification, presentNotification, rowVersion, showNotification } from '../../wire/notifications.ts';
import { list, page } from '../http/lists.ts';
import { noContent, ok } from '../http/replies.ts';
import { type Route, route } from '../http/route.ts';

const MOST_IN_A_GROUP = 500;

const includeExpired = flag.default(false);
const Listed = z.union([Notification, z.object({ id, isDeleted: z.literal(true) }).meta({ id: 'Deletion' })]);
const LISTING = { cursors: true, changes: true, sortBy: ['priority', 'createdAt'] } as const;
const types = { type: choices(TYPES).optional(), excludeType: choices(TYPES).optional() };

function showInbox(
  context: ViewContext,
  filter: InboxFilter,
  paging: Paging,
): Promise<Slice<z.output<typeof Listed>>> {
  const { changedSince, limit } = paging;
  if (changedSince === undefined)
    return presentEach(context, presentNotification, listInbox(context.view, filter, paging));
  return presentEach(
    context,
    (_, row) => (row.deleted ? { id: row.id, isDeleted: true as const } : presentNotification(context, row)),
    listInboxChanges(context.view, changedSince, limit),
  );
}

function markingRoute(action: 'dismiss' | 'archive', status: Status): Route {
  return route(`PUT /api/notification/{notificationId}/${action}`, {
    summary: `Mark a notification ${status}`,
    description: 'The body is the `rowVersion`, as a bare JSON string.',
    access: 'User',
    body: z.union(
      [rowVersion, z.object({ rowVersion }).transform((body) => body.rowVersion)],
      'This must be the rowVersion, as a JSON string.',
    ),
    reply: ok(Notification),
    async handle(call) {
      await markNotification(call.command, call.params.notificationId, status, call.body);
      return showNotification(call, call.params.notificationId);
    },
  });
}

export const inboxRoutes: Route[] = [
  route('GET /api/notification/paged', {
    summary: "The caller's notifications",
    description:
      'Higher priority first, then newest; with `sortBy=createdAt`, newest first. Without `status`, dismissed and archived ones are left out.',
    access: 'User',
    query: {
      status: choice(STATUSES).optional(),
      ...types,
      priority: choice(PRIORITIES).optional(),
      includeExpired,
    },
    reply: page(Listed, LISTING),
    handle: (call) => showInbox(call, call.query, call.paging),
  }),

  route('GET /api/notifications', {
    summary: "The caller's notifications, in the general list form",
    access: 'User',
    query: { unreadOnly: flag.default(false), ...types, includeExpired },
    reply: list(Listed, LISTING),
    handle: (call) =>
      showInbox(call, { ...call.query, status: call.query.unreadOnly ? 'Unread' : undefined }, call.paging),
  }),

  route('GET /api/notification/unread-count', {
    summary: 'How many are unread',
    access: 'User',
    aliases: ['GET /api/notifications/unread-count'],
    query: { includeExpired },
    reply: ok(z.object({ unreadCount: z.int(), highPriorityCount: z.int(), urgentCount: z.int() })),
    handle: ({ view, query }) => countUnread(view, query.includeExpired),
  }),

  route('GET /api/notification/stats', {
    summary: 'Counts by status, type and priority',
    description: '`byType` names the ten commonest types, and counts the rest under `Other`.',
    access: 'User',
    query: { fromDate: instant.optional(), toDate: lastInstant.optional() },
    reply: ok(
      z.object({
        totalNotifications: z.int(),
        unreadCount: z.int(),
        readCount: z.int(),
        dismissedCount: z.int(),
        archivedCount: z.int(),
        byType: z.record(z.string(), z.int()),
        byPriority: z.record(z.enum(PRIORITIES), z.int()),
      }),
    ),
    handle: async ({ view, query }) =>
      statisticsOf(await tallyNotifications(view, query.fromDate, query.toDate)),
  }),

  route('GET /api/notification/{notificationId}', {
    summary: 'Read one notification',
    access: 'User',
    aliases: ['GET /api/notifications/{notificationId}'],
    reply: ok(Notification),
    handle: (call) => showNotification(call, call.params.notificationId),
  }),

  route('PUT /api/notification/mark-status', {
    summary: "Set a notification's status",
    access: 'User',
    body: z.object({ id: guid, status: choice(STATUSES), rowVersion }),
    reply: ok(Notification),
    async handle(call) {
      await markNotification(call.command, call.body.id, call.body.status, call.body.rowVersion);
      return showNotification(call, call.body.id);
    },
  }),

  route('PUT /api/notifications/{notificationId}/read', {
    summary: 'Mark a notification Read, whatever its version',
    access: 'User',
    reply: ok(Notification),
    async handle(call) {
      await markNotification(call.command, call.params.notificationId, 'Read');
      return showNotification(call, call.params.notificationId);
    },
  }),

  markingRoute('dismiss', 'Dismissed'),
  markingRoute('archive', 'Archived'),

  route('PUT /api/notification/mark-all-read', {
    summary: 'Mark all unread notifications Read',
    access: 'User',
    aliases: ['PUT /api/notifications/read-all'],
    query: { includeExpired },
    body: z.object({
      includeExpired,
      notificationIds: guids(MOST_IN_A_GROUP)
        .optional()
        .meta({ description: "Only these, such as a group's." }),
    }),
    reply: ok(z.object({ updatedCount: z.int() }), 'All notifications are marked as read.'),
    handle: async ({ command, query, body }) => ({
      updatedCount: await markAllRead(command, {
        includeExpired: query.includeExpired || body.includeExpired,
        ids: body.notificationIds,
      }),
    }),
  }),

  route('DELETE /api/notification/{notificationId}', {
    summary: 'Delete a notification',
    access: 'User',
    aliases: ['DELETE /api/notifications/{notificationId}'],
    reply: noContent,
    handle: ({ command, params }) => deleteNotification(command, params.notificationId),
  }),
];
