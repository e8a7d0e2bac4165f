import type { AnyCommand } from '../../commands/engine/command.ts';
import { pushTo } from '../../operations/push.ts';
import { HOUR, later, SECOND } from '../../platform/clock.ts';
import { type ExpoReceipt, RECEIPT_DELAY_MS, RECEIPT_LIFETIME_MS } from '../../platform/push/expo.ts';
import type { PushOutcome } from '../../platform/push/outcome.ts';
import { enqueue, type JobRequest, job } from '../../platform/queue/queue.ts';
import { devicesOf, forgetGoneDevices } from '../../vault/push-devices.ts';
import type { Job } from '../engine/worker.ts';
import { messageFor, type PushSubject } from './push-messages.ts';

interface Push {
  readonly subject: PushSubject;
  /** All of the member's devices, unless given. */
  readonly deviceIds?: readonly string[];
  readonly retries?: number;
}

interface Tickets {
  readonly push: Push;
  readonly sentAt: string;
  readonly tickets: readonly { deviceId: string; ticket: string }[];
}

const RETRY_AFTER_SECONDS = [5, 20, 60, 300, 1800, 7200];

/** A device that failed gets a job of its own, so that the others are not pushed to twice. */
function afterFailure(
  { services }: AnyCommand,
  { subject, retries = 0 }: Push,
  deviceId: string,
  outcome: PushOutcome | ExpoReceipt,
): JobRequest[] {
  if (!('reason' in outcome)) return [];
  const seconds = RETRY_AFTER_SECONDS[retries];
  if (outcome.status === 'failed' || seconds === undefined) {
    services.logger.warn({ deviceId, reason: outcome.reason }, 'gave up on a push');
    return [];
  }
  const again = { subject, deviceIds: [deviceId], retries: retries + 1 };
  return [job(sendPush, again, Math.max(seconds * SECOND, outcome.afterMs ?? 0))];
}

export const sendPush: Job<Push> = {
  name: 'send-push',
  lane: 'push',
  whose: ({ subject }) => subject.memberId,
  onRestore: 'drop',
  async run(push, command) {
    const { services, now } = command;
    const { subject, deviceIds } = push;
    const message = await messageFor(command, subject);
    if (!message) return;
    const owned = await devicesOf(services.vault, subject.memberId, now);
    const devices = owned.filter(({ id }) => deviceIds?.includes(id) ?? true);
    const results = await pushTo(command, devices, message);

    const next = results.flatMap(({ device, outcome }) => afterFailure(command, push, device.id, outcome));
    const tickets = results.flatMap(({ device, outcome }) =>
      outcome.status === 'queued' ? { deviceId: device.id, ticket: outcome.ticket } : [],
    );
    if (tickets.length > 0)
      next.push(job(checkPushReceipts, { push, sentAt: now.toISOString(), tickets }, RECEIPT_DELAY_MS));
    await enqueue(services.db, next);
  },
};

/** Asks Expo what became of the messages that it queued, for as long as it keeps the answer. */
export const checkPushReceipts: Job<Tickets> = {
  name: 'check-push-receipts',
  lane: 'push',
  whose: () => 'receipts',
  onRestore: 'keep',
  async run({ push, sentAt, tickets }, command) {
    const { services, now } = command;
    const receipts = await services.push.expo.receipts(tickets.map(({ ticket }) => ticket));
    const answered = (status: ExpoReceipt['status']): Tickets['tickets'] =>
      tickets.filter((_, index) => receipts[index]?.status === status);
    const goneIds = answered('gone').map(({ deviceId }) => deviceId);
    await forgetGoneDevices(services.db, goneIds, new Date(sentAt));

    const next = tickets.flatMap(({ deviceId }, index) =>
      afterFailure(command, push, deviceId, receipts[index] as ExpoReceipt),
    );
    const pending = answered('pending');
    if (pending.length > 0 && now < later(new Date(sentAt), RECEIPT_LIFETIME_MS))
      next.push(job(checkPushReceipts, { push, sentAt, tickets: pending }, HOUR));
    await enqueue(services.db, next);
  },
};
