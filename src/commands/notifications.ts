import { derivedId } from '../domain/ids.ts';
import * as BulkRead from '../domain/notifications/bulk-read.ts';
import * as Notification from '../domain/notifications/notification.ts';
import * as Preferences from '../domain/notifications/preferences.ts';
import type { Status } from '../domain/notifications/types.ts';
import { forbidden, found, invalid } from '../domain/refusal.ts';
import { workThrough } from '../platform/concurrency/work-through.ts';
import { findMembers, requireMember } from '../projections/accounts/queries.ts';
import {
  findNotification,
  isWelcome,
  type UnreadChoice,
  unreadIds,
} from '../projections/notifications/queries.ts';
import { type AnyCommand, type Command, idFor, viewAs } from './engine/command.ts';
import { changes, execute } from './engine/execute.ts';
import { isFromNewcomer, isWithinNewcomerLimit } from './moderation/newcomers.ts';

export type Notice = Omit<Notification.NewNotification, 'notificationId' | 'context'> & {
  readonly context?: Notification.Context;
};

/** Notices that agree in type, recipient, sender and context are one and the same. */
export function notificationIdOf({ type, memberId, senderId = '', context = {} }: Notice): string {
  const about = Object.entries(context).filter(([, value]) => value !== undefined);
  return derivedId(type, memberId, senderId, JSON.stringify(about.sort()));
}

async function create(command: AnyCommand, draft: Notification.NewNotification): Promise<void> {
  await execute(
    command,
    Notification.stream(draft.notificationId),
    (state) => Notification.create(state, draft),
    { isLikelyNew: true },
  );
}

/** Tells a member, once, unless they did it themselves, do not want to know or may not know. */
export async function notify(command: AnyCommand, notice: Notice): Promise<void> {
  if (notice.memberId === notice.senderId) return;
  const draft = { context: {}, ...notice, notificationId: notificationIdOf(notice) };
  const [isWanted, isLimited] = await Promise.all([
    isWelcome(command.view, draft),
    isFromNewcomer(command, draft),
  ]);
  if (isWanted && (!isLimited || (await isWithinNewcomerLimit(command, notice.memberId))))
    await create(command, draft);
}

/** Deletes a notification, if it was made, so that clients that hold it hear that it has gone. */
export async function retractNotice(command: AnyCommand, notice: Notice): Promise<void> {
  await execute(command, Notification.stream(notificationIdOf(notice)), (state) =>
    state && state.status !== 'Deleted' ? Notification.remove(state) : [],
  );
}

/** An admin's own notification, which no preference holds back. Gives its id. */
export async function sendNotification(command: Command, notice: Notice): Promise<string> {
  const theirView = viewAs(command, notice.memberId);
  if (notice.senderId && (await findMembers(theirView, [notice.senderId])).length === 0) {
    throw invalid('senderId', 'The recipient can see no such member.');
  }
  await requireMember(theirView, notice.memberId);
  const notificationId = idFor(command, 'notification');
  await create(command, { context: {}, ...notice, notificationId });
  return notificationId;
}

/** Otherwise an admin could remove the alert that tells the member of the impersonation. */
function requireOwnHand({ origin }: Command): void {
  if (origin.impersonatorId)
    throw forbidden("A member's notifications cannot be changed while impersonating them.");
}

export async function markNotification(
  command: Command,
  id: string,
  status: Status,
  seenRevision?: number,
): Promise<void> {
  requireOwnHand(command);
  found(await findNotification(command.view, id), 'Notification');
  await execute(command, Notification.stream(id), (state) => Notification.mark(state, status, seenRevision));
}

export async function deleteNotification(command: Command, id: string): Promise<void> {
  requireOwnHand(command);
  found(await findNotification(command.view, id), 'Notification');
  await execute(command, Notification.stream(id), Notification.remove);
}

/** Gives the number that were unread. */
export async function markAllRead(command: Command, choice: UnreadChoice): Promise<number> {
  requireOwnHand(command);
  const markRead = (id: string): Promise<boolean> =>
    changes(command, Notification.stream(id), Notification.markReadInBulk);
  const marked = await workThrough((limit) => unreadIds(command.view, choice, limit), markRead);
  const count = marked.filter(Boolean).length;
  await execute(command, BulkRead.stream(idFor(command, 'bulk read')), () =>
    BulkRead.record(command.actorId, count),
  );
  return count;
}

export async function changePreferences(
  command: Command,
  wanted: Partial<Preferences.Preferences>,
): Promise<void> {
  const { actorId } = command;
  await execute(command, Preferences.stream(actorId), (chosen) =>
    Preferences.change(chosen, actorId, wanted),
  );
}
