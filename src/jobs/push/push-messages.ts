import { type AnyCommand, viewAs } from '../../commands/engine/command.ts';
import { isQuiet } from '../../domain/notifications/quiet-hours.ts';
import { DAY, later, SECOND } from '../../platform/clock.ts';
import { presenceOf } from '../../platform/cluster/presence.ts';
import type { PushMessage } from '../../platform/push/message.ts';
import { findAddressee, findMembers } from '../../projections/accounts/queries.ts';
import { isRingingFor } from '../../projections/calls/queries.ts';
import { type NotificationRow, preferencesOf } from '../../projections/notifications/queries.ts';
import { findNews, type NewsIds } from '../notifications/news.ts';

interface Ring {
  readonly memberId: string;
  readonly callId: string;
  readonly callerId: string;
  readonly callType: string;
  readonly ringsUntil: string;
}

/** Whom a push is for, and what it is about. */
export type PushSubject = NewsIds | Ring;

const URGENCIES = { Low: 'low', Normal: 'normal', High: 'high', Urgent: 'high' } as const;
const NEWS_LASTS_MS = DAY;

const secondsUntil = (end: Date | string, now: Date): number =>
  (new Date(end).getTime() - now.getTime()) / SECOND;

function isShownByChatHub({ type, context }: NotificationRow): boolean {
  return type === 'DirectMessage' || type === 'GroupMessage' || context.kind === 'missedCall';
}

async function isLooking({ services }: AnyCommand, memberId: string): Promise<boolean> {
  return (await presenceOf(services.db, memberId)).inForeground;
}

async function aboutNews(command: AnyCommand, ids: NewsIds): Promise<PushMessage | undefined> {
  const news = await findNews(command, ids);
  if (!news?.preferences.pushNotifications) return undefined;
  const { notification, priority, title, message, actionUrl, preferences } = news;
  if (priority !== 'Urgent' && isQuiet(preferences, command.now)) return undefined;
  if (isShownByChatHub(notification) && (await isLooking(command, ids.memberId))) return undefined;

  const { id, type, context, sender, created_at, expires_at } = notification;
  const ends = [later(new Date(created_at), NEWS_LASTS_MS), ...(expires_at ? [expires_at] : [])];
  return {
    title,
    body: message,
    data: { ...context, type, notificationId: id, senderId: sender?.id, actionUrl },
    ttlSeconds: Math.min(...ends.map((end) => secondsUntil(end, command.now))),
    // Android holds back anything less while the phone dozes.
    urgency: isShownByChatHub(notification) ? 'high' : URGENCIES[priority],
    topic: context.conversationId ? `${type} ${context.conversationId}` : id,
  };
}

async function aboutRing(command: AnyCommand, ring: Ring): Promise<PushMessage | undefined> {
  const { memberId, callId, callerId, callType, ringsUntil } = ring;
  const view = viewAs(command, memberId);
  const [isRinging, [caller], preferences, isHeard] = await Promise.all([
    isRingingFor(view, callId),
    findMembers(view, [callerId]),
    preferencesOf(view.db, memberId),
    isLooking(command, memberId),
  ]);
  if (!isRinging || !caller || !preferences.pushNotifications || isHeard) return undefined;
  return {
    title: `Incoming ${callType} call`,
    body: `${caller.full_name} is calling you.`,
    data: { type: 'IncomingCall', callId, callerId, callType, ringsUntil },
    ttlSeconds: secondsUntil(ringsUntil, command.now),
    urgency: 'high',
    topic: callId,
  };
}

/** What to push now, if anything. Every attempt asks again, since any of the reasons may have changed. */
export async function messageFor(
  command: AnyCommand,
  subject: PushSubject,
): Promise<PushMessage | undefined> {
  const [member, message] = await Promise.all([
    findAddressee(command.services.db, { id: subject.memberId }),
    'callId' in subject ? aboutRing(command, subject) : aboutNews(command, subject),
  ]);
  return member && message && message.ttlSeconds > 0 ? message : undefined;
}
