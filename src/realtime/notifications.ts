import { z } from 'zod';
import { id } from '../api/shapes/fields.ts';
import { Notification, presentNotification } from '../api/shapes/notifications.ts';
import type { Stage } from '../api/shapes/stage.ts';
import { countUnread, findNotification } from '../projections/notifications/queries.ts';
import { type Delivery, type HubContext, type HubPart, hubPart } from './hub.ts';

const events = {
  ReceiveNotification: Notification,
  NotificationRead: id.describe("The notification's id."),
  NotificationDeleted: id.describe("The notification's id."),
  NotificationBatchRead: z.int().describe('How many were read.'),
  NotificationCountUpdated: z.int().describe('How many are unread now.'),
};

type Context = HubContext<typeof events>;

/** Whatever `news` has for a connected member, and then their unread count. No news means no count either. */
async function tell(
  { clients, stageFor }: Context,
  memberId: string,
  news: (stage: Stage) => Delivery[] | Promise<Delivery[] | undefined>,
): Promise<Delivery[]> {
  if (!clients.has(memberId)) return [];
  const stage = stageFor(memberId);
  const [deliveries, { unreadCount }] = await Promise.all([news(stage), countUnread(stage.view)]);
  return deliveries
    ? [...deliveries, clients.prepare([memberId], 'NotificationCountUpdated', unreadCount)]
    : [];
}

export const notifications: HubPart = hubPart({
  events,
  on: {
    NotificationCreated: ({ data: { memberId, notificationId, expiresAt } }, context) =>
      tell(context, memberId, async (stage) => {
        if (expiresAt && new Date(expiresAt) <= stage.view.now) return undefined;
        const row = await findNotification(stage.view, notificationId);
        return (
          row && [context.clients.prepare([memberId], 'ReceiveNotification', presentNotification(stage, row))]
        );
      }),
    async NotificationMarked({ data: { memberId, notificationId, status, inBulk } }, context) {
      if (inBulk) return [];
      return tell(context, memberId, () =>
        status === 'Read' ? [context.clients.prepare([memberId], 'NotificationRead', notificationId)] : [],
      );
    },
    NotificationDeleted: ({ data: { memberId, notificationId } }, context) =>
      tell(context, memberId, () => [
        context.clients.prepare([memberId], 'NotificationDeleted', notificationId),
      ]),
    NotificationsReadInBulk: ({ data: { memberId, count } }, context) =>
      tell(context, memberId, () => [context.clients.prepare([memberId], 'NotificationBatchRead', count)]),
  },
});
