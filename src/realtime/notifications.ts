import { z } from 'zod';
import { countUnread } from '../projections/notifications/count-queries.ts';
import { findNotification } from '../projections/notifications/queries.ts';
import type { ViewContext } from '../wire/context.ts';
import { id } from '../wire/fields.ts';
import { Notification, presentNotification } from '../wire/notifications.ts';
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
  { clients, contextFor }: Context,
  memberId: string,
  news: (context: ViewContext) => Delivery[] | Promise<Delivery[] | undefined>,
): Promise<Delivery[]> {
  if (!clients.has(memberId)) return [];
  const context = contextFor(memberId);
  const [deliveries, { unreadCount }] = await Promise.all([news(context), countUnread(context.view)]);
  return deliveries
    ? [...deliveries, clients.prepare([memberId], 'NotificationCountUpdated', unreadCount)]
    : [];
}

/** For a member's own act, which hides notifications or brings them back. The other party is told nothing. */
const recount = ({ data }: { data: { memberId: string } }, context: Context): Promise<Delivery[]> =>
  tell(context, data.memberId, () => []);

export const notifications: HubPart = hubPart({
  events,
  orderedWithin: ({ data }) => ('memberId' in data ? data.memberId : undefined),
  on: {
    NotificationCreated: ({ data: { memberId, notificationId, expiresAt } }, context) =>
      tell(context, memberId, async (theirs) => {
        if (expiresAt && new Date(expiresAt) <= theirs.view.now) return undefined;
        const row = await findNotification(theirs.view, notificationId);
        return (
          row && [
            context.clients.prepare([memberId], 'ReceiveNotification', presentNotification(theirs, row)),
          ]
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
    MemberMuted: recount,
    MemberUnmuted: recount,
    MutedWordsChanged: recount,
    MemberBlocked: recount,
    MemberUnblocked: recount,
    NotificationsReadInBulk: ({ data: { memberId, count } }, context) =>
      tell(context, memberId, () => [context.clients.prepare([memberId], 'NotificationBatchRead', count)]),
  },
});
