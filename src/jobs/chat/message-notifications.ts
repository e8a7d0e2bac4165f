import { type AnyCommand, stepOf, viewAs } from '../../commands/engine/command.ts';
import { execute } from '../../commands/engine/execute.ts';
import { type Notice, notificationIdOf, notify } from '../../commands/notifications.ts';
import type { Ids } from '../../domain/chat/message.ts';
import * as Notification from '../../domain/notifications/notification.ts';
import { findMessage } from '../../projections/chat/message-queries.ts';
import {
  awaitingMessage,
  everyoneEverIn,
  existingNotifications,
  firstUnreadIn,
  type Unread,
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

/** Deletes a notification if its message has gone. If not, the member has caught up, and it is marked read. */
async function retract(command: AnyCommand, notificationId: string, isGone: boolean): Promise<void> {
  // The command at hand may have made this notification, and a command acts on a stream only once.
  await execute(stepOf(command, 'retraction'), Notification.stream(notificationId), (state) => {
    if (!state || state.status === 'Deleted') return [];
    if (isGone) return Notification.remove(state);
    return state.status === 'Unread' ? Notification.mark(state, 'Read') : [];
  });
}

/** Tells those who are due to be told, then looks again: a read or an unsend may have passed in between. */
async function announce(command: AnyCommand, place: Place, findDue: () => Promise<Unread[]>): Promise<void> {
  const due = await findDue();
  if (due.length === 0) return;
  await Promise.all(due.map((unread) => notify(command, noticeOf(place, unread))));

  const stillDue = new Map((await findDue()).map(({ memberId, messageId }) => [memberId, messageId]));
  const overtaken = due.filter(({ memberId, messageId }) => stillDue.get(memberId) !== messageId);
  await Promise.all(
    overtaken.map(async (unread) => {
      const message = await findMessage(viewAs(command, unread.memberId), unread.messageId);
      await retract(command, notificationIdOf(noticeOf(place, unread)), message?.isDeleted ?? true);
    }),
  );
}

export function announceDirectMessage(
  command: AnyCommand,
  { conversationId, messageId }: Ids,
): Promise<void> {
  return announce(command, { conversationId, isDirect: true }, () =>
    awaitingMessage(command.services.db, { messageId }),
  );
}

/**
 * A member is told of their first unread message in a group. Later messages lead to that same notice, which
 * is never made twice, so they have one notification however many messages come, and however close together.
 */
export function announceInGroup(command: AnyCommand, conversationId: string): Promise<void> {
  return announce(command, { conversationId, isDirect: false }, () =>
    firstUnreadIn(command.services.db, { conversationId }),
  );
}

/** For a message that was unsent or hidden. In a group, the next unread message takes its place. */
export async function withdrawAnnouncements(
  command: AnyCommand,
  { conversationId, messageId, senderId }: Ids,
): Promise<void> {
  const { db } = command.services;
  const everyone = await everyoneEverIn(db, { conversationId });
  const isDirect = everyone.some((seat) => seat.isDirect);
  const ids = everyone.map(({ memberId }) =>
    notificationIdOf(noticeOf({ conversationId, isDirect }, { memberId, messageId, senderId })),
  );
  const made = await existingNotifications(db, { ids });
  await Promise.all(made.map(({ id }) => retract(command, id, true)));
  if (!isDirect) await announceInGroup(command, conversationId);
}
