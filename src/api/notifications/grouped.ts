import { z } from 'zod';
import { nameAll } from '../../domain/notifications/grouping.ts';
import { TYPES } from '../../domain/notifications/types.ts';
import { listGroups, type NotificationGroup } from '../../projections/notifications/group-queries.ts';
import { presentUsers, UserSummary } from '../../wire/accounts.ts';
import { presentEach, type ViewContext } from '../../wire/context.ts';
import { id, timestamp } from '../../wire/fields.ts';
import { mediaUrl } from '../../wire/media.ts';
import { presentNotification } from '../../wire/notifications.ts';
import { list } from '../http/lists.ts';
import { type Route, route } from '../http/route.ts';

const SENDERS_SHOWN = 3;

const Group = z
  .object({
    id: id.meta({ description: 'Of its newest notification, which also gives the words, address and time.' }),
    type: z.enum(TYPES),
    senders: z.array(UserSummary).meta({ description: 'The latest three.' }),
    count: z.int(),
    title: z.string(),
    message: z.string(),
    excerpt: z.string().nullable(),
    thumbnailUrl: z.url().nullable(),
    actionUrl: z.string(),
    actionData: z.string(),
    notificationIds: z.array(id),
    isRead: z.boolean(),
    isPending: z
      .boolean()
      .meta({ description: 'It is a request or an invitation that still awaits an answer.' }),
    friendshipId: z.int().nullable(),
    createdAt: timestamp,
  })
  .meta({ id: 'NotificationGroup' });

function presentGroup(
  context: ViewContext,
  { notifications, excerpt, mediaId, isPending }: NotificationGroup,
): z.output<typeof Group> {
  const [newest] = notifications;
  const everySender = notifications.flatMap(({ sender }) => sender ?? []);
  const senders = [...new Map(everySender.map((sender) => [sender.id, sender])).values()];
  const sender = newest.sender && {
    ...newest.sender,
    fullName: nameAll(senders.map(({ fullName }) => fullName)),
  };
  const { id, type, title, message, actionUrl, actionData, createdAt } = presentNotification(context, {
    ...newest,
    sender,
  });
  const { friendshipId } = newest.context;
  return {
    ...{ id, type, title, message, actionUrl, actionData, createdAt, excerpt },
    senders: presentUsers(context, senders.slice(0, SENDERS_SHOWN)),
    count: notifications.length,
    thumbnailUrl: mediaId && mediaUrl(context, mediaId, 'thumbnail'),
    notificationIds: notifications.map((each) => each.id),
    isRead: notifications.every(({ status }) => status !== 'Unread'),
    isPending,
    friendshipId: friendshipId === undefined ? null : Number(friendshipId),
  };
}

export const groupedRoutes: Route[] = [
  route('GET /api/notification/grouped', {
    summary: "The caller's notifications, like with like",
    description: 'Newest first. They are grouped and counted 500 at a time; `nextCursor` goes on past those.',
    access: 'User',
    reply: list(Group, { cursors: true }),
    handle: (call) => presentEach(call, presentGroup, listGroups(call.view, call.paging)),
  }),
];
