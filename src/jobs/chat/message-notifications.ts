import { type AnyCommand, stepOf, viewAs } from '../../commands/engine/command.ts';
import { execute, stateOf } from '../../commands/engine/execute.ts';
import { type Notice, notificationIdOf, notify } from '../../commands/notifications.ts';
import type { Ids } from '../../domain/chat/message.ts';
import * as Notification from '../../domain/notifications/notification.ts';
import { findMessage } from '../../projections/chat/message-queries.ts';
import {
  earlierNotifications,
  everyoneEverIn,
  existingNotifications,
  firstUnreadIn,
  latestUnreadFrom,
  type Unread,
  unreadNotificationsOf,
} from '../../projections/chat/notice-queries.ts';

interface Place {
  readonly conversationId: string;
  readonly isDirect: boolean;
}

function noticeOf({ conversationId, isDirect }: Place, { memberId, senderId, messageId }: Unread): Notice {
  return {
    type: isDirect ? 'DirectMessage' : 'GroupMessage',
    memberId,
    senderId,
    context: { conversationId, messageId },
  };
}

/** Deletes a notification if its message has gone or been followed. If not, the member has caught up, and it is marked read. */
async function retract(command: AnyCommand, notificationId: string, isGone: boolean): Promise<void> {
  // The command at hand may have made this notification, and a command acts on a stream only once.
  await execute(stepOf(command, 'retraction'), Notification.stream(notificationId), (state) => {
    if (!state || state.status === 'Deleted') return [];
    if (isGone) return Notification.remove(state);
    return state.status === 'Unread' ? Notification.mark(state, 'Read') : [];
  });
}

/** Tells those who are due to be told, then looks again: a read or an unsend may have passed in between. */
async function announce(
  command: AnyCommand,
  place: Place,
  findDue: () => Promise<Unread[]>,
): Promise<Unread[]> {
  const due = await findDue();
  if (due.length === 0) return due;
  await Promise.all(due.map((unread) => notify(command, noticeOf(place, unread))));

  const stillDue = new Map((await findDue()).map(({ memberId, messageId }) => [memberId, messageId]));
  // A later direct message puts its own notification in this one's place.
  const overtaken = due.filter(({ memberId, messageId }) =>
    place.isDirect ? !stillDue.has(memberId) : stillDue.get(memberId) !== messageId,
  );
  await Promise.all(
    overtaken.map(async (unread) => {
      const message = await findMessage(viewAs(command, unread.memberId), unread.messageId);
      await retract(command, notificationIdOf(noticeOf(place, unread)), message?.isDeleted ?? true);
    }),
  );
  return due.filter((unread) => !overtaken.includes(unread));
}

function announceLatest(command: AnyCommand, { conversationId, senderId }: Ids): Promise<Unread[]> {
  return announce(command, { conversationId, isDirect: true }, () =>
    latestUnreadFrom(command.services.db, { conversationId, senderId }),
  );
}

/** Each direct message is news, to be pushed. So it gets a notification, and the one before it is deleted. */
export async function announceDirectMessage(command: AnyCommand, ids: Ids): Promise<void> {
  const [latest] = await announceLatest(command, ids);
  const earlier = latest ? await earlierNotifications(command.services.db, latest) : [];
  await Promise.all(earlier.map(({ id }) => retract(command, id, true)));
}

/**
 * A member is told of their first unread message in a group. Later messages lead to that same notice, which
 * is never made twice, so they have one notification however many messages come, and however close together.
 */
export async function announceInGroup(command: AnyCommand, conversationId: string): Promise<void> {
  await announce(command, { conversationId, isDirect: false }, () =>
    firstUnreadIn(command.services.db, { conversationId }),
  );
}

/** The notification that the message before it once had is deleted, and so cannot be made again under its id. */
async function announceTheOneBefore(command: AnyCommand, gone: Ids): Promise<void> {
  const [latest] = await announceLatest(command, gone);
  if (!latest) return;
  const notice = noticeOf({ conversationId: gone.conversationId, isDirect: true }, latest);
  const first = await stateOf(command.services, Notification.stream(notificationIdOf(notice)));
  if (first?.status !== 'Deleted') return;
  await notify(command, { ...notice, context: { ...notice.context, inPlaceOf: gone.messageId } });
}

/** For a message that was unsent or hidden. Another unread message takes its place. */
export async function withdrawAnnouncements(command: AnyCommand, gone: Ids): Promise<void> {
  const { conversationId, messageId, senderId } = gone;
  const { db } = command.services;
  const everyone = await everyoneEverIn(db, { conversationId });
  const isDirect = everyone.some((seat) => seat.isDirect);
  const ids = everyone.map(({ memberId }) =>
    notificationIdOf(noticeOf({ conversationId, isDirect }, { memberId, messageId, senderId })),
  );
  const unread = isDirect ? await unreadNotificationsOf(db, { conversationId, messageId }) : [];
  // The new one comes first: after a crash, it is the old one that shows that there is work to do.
  if (unread.length > 0) await announceTheOneBefore(command, gone);
  const made = [...unread, ...(await existingNotifications(db, { ids }))];
  await Promise.all(made.map(({ id }) => retract(command, id, true)));
  if (!isDirect) await announceInGroup(command, conversationId);
}
