import { job } from '../../platform/queue/queue.ts';
import { hasDevices } from '../../vault/push-devices.ts';
import type { Reactor, ReactorCommand, ReactorHandlers } from '../engine/reactor.ts';
import type { Work } from '../engine/work.ts';
import { addressFor, sendNotificationMail } from '../notifications/mail.ts';
import { checkPushReceipts, sendPush } from './push.ts';
import type { PushSubject } from './push-messages.ts';

async function pushLater({ services, now, enqueue }: ReactorCommand, subject: PushSubject): Promise<void> {
  if (await hasDevices(services.db, subject.memberId, now)) enqueue(job(sendPush, { subject }));
}

const handlers: ReactorHandlers = {
  async NotificationCreated({ data: { memberId, notificationId, type } }, command) {
    const ids = { memberId, notificationId };
    const [address] = await Promise.all([
      addressFor(command.services, memberId, type),
      pushLater(command, ids),
    ]);
    if (address) command.enqueue(job(sendNotificationMail, ids));
  },
  CallStarted: ({ data: { callId, callerId, calleeIds, type: callType, ringsUntil } }, command) =>
    Promise.all(
      calleeIds.map((memberId) => pushLater(command, { memberId, callId, callerId, callType, ringsUntil })),
    ),
};

/** Only spares the queue what could go nowhere. Whether to send is for the job to decide, when it runs. */
const deliveryReactor: Reactor = {
  name: 'delivery',
  on: [handlers],
};

export const pushWork: Work = {
  reactors: [deliveryReactor],
  jobs: [sendPush, checkPushReceipts, sendNotificationMail],
};
