import { unsubscribeUrl } from '../../commands/campaigns/unsubscribe.ts';
import { quietMinutesLeft } from '../../domain/notifications/quiet-hours.ts';
import type { NotificationType } from '../../domain/notifications/types.ts';
import { HOUR, MINUTE, SECOND } from '../../platform/clock.ts';
import type { MailMessage } from '../../platform/mail/index.ts';
import { enqueue, job } from '../../platform/queue/queue.ts';
import { clientUrl } from '../../platform/settings.ts';
import { findAddressee } from '../../projections/accounts/queries.ts';
import { preferencesOf } from '../../projections/notifications/queries.ts';
import type { Services } from '../../services.ts';
import type { Job } from '../engine/worker.ts';
import { sendMail } from '../mail.ts';
import { findNews, type News, type NewsIds } from './news.ts';

const ALWAYS_MAILED: NotificationType = 'SecurityAlert';
/** Rare, and addressed to the member in person. */
const MAILED_IF_WANTED: readonly NotificationType[] = [
  'FriendRequest',
  'PostMentioned',
  'PostTagged',
  'GroupInvite',
  'EventInvite',
  'EventCancelled',
  'SystemAnnouncement',
];

/** So that nobody can fill another member's mailbox. */
const WANTED_MAIL = { name: 'notification mail', limit: 20, seconds: 3600 };
const FIRST_RETRY_MS = 3 * SECOND;

/** Where a member gets mail about this type of notification, if they do. */
export async function addressFor(
  { db }: Services,
  memberId: string,
  type: NotificationType,
): Promise<string | undefined> {
  if (type !== ALWAYS_MAILED && !MAILED_IF_WANTED.includes(type)) return undefined;
  const member = await findAddressee(db, { id: memberId });
  if (type === ALWAYS_MAILED) return member?.email;
  const isWanted = member?.email_verified && (await preferencesOf(db, memberId)).emailNotifications;
  return isWanted ? member.email : undefined;
}

async function compose(services: Services, memberId: string, to: string, news: News): Promise<MailMessage> {
  const { settings } = services;
  const { notification, title, message, actionUrl } = news;
  const home = clientUrl(settings);
  const link = URL.parse(actionUrl.startsWith('/') ? home + actionUrl : actionUrl);
  return {
    id: notification.id,
    to,
    memberId,
    subject: `${settings.SITE_NAME}: ${title}`,
    paragraphs: [message],
    action: {
      label: `Open ${settings.SITE_NAME}`,
      url: link?.protocol.startsWith('http') ? link.href : home,
    },
    unsubscribeUrl:
      notification.type === ALWAYS_MAILED ? undefined : await unsubscribeUrl(services, { memberId }),
    headers: { 'Auto-Submitted': 'auto-generated' },
  };
}

/** With `isCounted`, an earlier attempt has already taken the mail's place in the hourly limit. */
export const sendNotificationMail: Job<NewsIds & { isCounted?: boolean }> = {
  name: 'send-notification-mail',
  lane: 'mail',
  whose: ({ memberId }) => memberId,
  onRestore: 'drop',
  async run(payload, command) {
    const { services, now } = command;
    const news = await findNews(command, payload);
    const to = news && (await addressFor(services, payload.memberId, news.notification.type));
    if (!news || !to) return;
    const send = async (): Promise<unknown> =>
      sendMail(services, await compose(services, payload.memberId, to, news));
    const sendLater = (next: typeof payload, delayMs?: number): Promise<void> =>
      enqueue(services.db, [job(sendNotificationMail, next, delayMs)]);

    const isUrgent = news.priority === 'Urgent';
    const quietMs = isUrgent ? 0 : quietMinutesLeft(news.preferences, now) * MINUTE;
    // It looks again every hour, because the clocks or the quiet hours may be changed meanwhile.
    if (quietMs > 0) return sendLater(payload, Math.min(quietMs, HOUR));

    if (isUrgent || payload.isCounted) await send();
    else if ((await services.limits.use(WANTED_MAIL, payload.memberId)).isAllowed) {
      // Were this job itself tried again, an outage of the mail server would use up the limit.
      await send().catch(() => sendLater({ ...payload, isCounted: true }, FIRST_RETRY_MS));
    }
  },
};
