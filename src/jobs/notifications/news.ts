import { type AnyCommand, viewAs } from '../../commands/engine/command.ts';
import type { Preferences } from '../../domain/notifications/preferences.ts';
import { type Priority, rulesOf } from '../../domain/notifications/types.ts';
import { word } from '../../domain/notifications/wording.ts';
import { findSeat } from '../../projections/chat/queries.ts';
import {
  findNotification,
  type NotificationRow,
  preferencesOf,
} from '../../projections/notifications/queries.ts';

export interface NewsIds {
  readonly memberId: string;
  readonly notificationId: string;
}

export interface News {
  readonly notification: NotificationRow;
  readonly priority: Priority;
  readonly title: string;
  readonly message: string;
  readonly actionUrl: string;
  readonly preferences: Preferences;
}

async function isAboutRequest(
  command: AnyCommand,
  { type, member_id, context }: NotificationRow,
): Promise<boolean> {
  if (type !== 'DirectMessage' || !context.conversationId) return false;
  return (await findSeat(viewAs(command, member_id), context.conversationId))?.isRequest ?? false;
}

/**
 * A notification that is worth sending on at this moment: its member may still see it and wants its kind,
 * and it has neither expired nor, unless it is urgent, been read. A message request is never sent on.
 */
export async function findNews(
  command: AnyCommand,
  { memberId, notificationId }: NewsIds,
): Promise<News | undefined> {
  const [notification, preferences] = await Promise.all([
    findNotification(viewAs(command, memberId), notificationId),
    preferencesOf(command.services.db, memberId),
  ]);
  if (!notification) return undefined;
  const { type, status, expires_at, custom } = notification;
  const { priority, preference } = rulesOf(type);
  if (status !== 'Unread' && priority !== 'Urgent') return undefined;
  if (expires_at && new Date(expires_at) <= command.now) return undefined;
  if (preference && !preferences[preference]) return undefined;
  if (await isAboutRequest(command, notification)) return undefined;

  const standard = word(notification);
  return {
    notification,
    priority,
    preferences,
    title: custom?.title ?? standard.title,
    message: custom?.message ?? standard.message,
    actionUrl: custom?.actionUrl ?? standard.actionUrl,
  };
}
