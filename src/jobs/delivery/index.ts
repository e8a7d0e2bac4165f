import { sweepDeadNodes } from '../../commands/presence.ts';
import { hasDevices } from '../../eventstore/vault/push-devices.ts';
import { MINUTE } from '../../platform/clock.ts';
import { job } from '../../platform/job-queue.ts';
import type { Reaction, Reactor } from '../engine/reactor.ts';
import type { Schedule } from '../engine/schedule.ts';
import type { Work } from '../work.ts';
import { markAnniversaries } from './anniversaries.ts';
import { addressFor, sendNotificationMail } from './mail.ts';
import { checkPushReceipts, sendPush } from './push.ts';
import type { PushSubject } from './push-messages.ts';

async function pushLater({ services, now, enqueue }: Reaction, subject: PushSubject): Promise<void> {
  if (await hasDevices(services.db, subject.memberId, now)) enqueue(job(sendPush, { subject }));
}

/** Only spares the queue what could go nowhere. Whether to send is for the job to decide, when it runs. */
const deliveryReactor: Reactor = {
  name: 'delivery',
  on: {
    async NotificationCreated({ data: { memberId, notificationId, type } }, reaction) {
      const ids = { memberId, notificationId };
      const [address] = await Promise.all([
        addressFor(reaction.services, memberId, type),
        pushLater(reaction, ids),
      ]);
      if (address) reaction.enqueue(job(sendNotificationMail, ids));
    },
    CallStarted: ({ data: { callId, callerId, calleeIds, type: callType, ringsUntil } }, reaction) =>
      Promise.all(
        calleeIds.map((memberId) =>
          pushLater(reaction, { memberId, callId, callerId, callType, ringsUntil }),
        ),
      ),
  },
};

const sweepPresence: Schedule = {
  name: 'sweep-presence',
  everyMs: MINUTE,
  run: (_period, { services }) => sweepDeadNodes(services),
};

export const deliveryWork: Work = {
  reactors: [deliveryReactor],
  jobs: [sendPush, checkPushReceipts, sendNotificationMail],
  schedules: [sweepPresence, markAnniversaries],
};
