import { dataOf } from 'kith/client';
import { kith } from '../../shared/session.ts';
import { trustedPolicy } from '../trusted-types.ts';

const WORKER = '/app/push-worker.js';
const workerAddress = trustedPolicy('push-worker', { createScriptURL: (_address: string) => WORKER });

/** Browsers offer it only over HTTPS, or on this machine. */
export const canPush = 'serviceWorker' in navigator && 'PushManager' in window;

/** The wish is the member's, not the browser's: whoever signs in next has not asked for pushes here. */
const wishOf = (memberId: string): string => `push:${memberId}`;

export const isPushOn = (memberId: string): boolean =>
  canPush && Notification.permission === 'granted' && localStorage.getItem(wishOf(memberId)) !== null;

async function pushManager(): Promise<PushManager> {
  const registration = await navigator.serviceWorker.register(workerAddress.createScriptURL(WORKER));
  const starting = registration.installing ?? registration.waiting;
  while (starting && !registration.active && starting.state !== 'redundant') {
    await new Promise((resolve) => starting.addEventListener('statechange', resolve, { once: true }));
  }
  return registration.pushManager;
}

async function subscribe(): Promise<void> {
  const { publicKey } = await dataOf(kith.GET('/api/push-subscriptions/vapid-public-key'));
  const manager = await pushManager();
  const subscription = await manager.subscribe({ userVisibleOnly: true, applicationServerKey: publicKey });
  const { p256dh = '', auth = '' } = subscription.toJSON().keys ?? {};
  await dataOf(
    kith.POST('/api/push-subscriptions', { body: { endpoint: subscription.endpoint, p256dh, auth } }),
  );
}

export async function turnPushOn(memberId: string): Promise<void> {
  if ((await Notification.requestPermission()) !== 'granted') {
    throw new Error("Notifications are blocked. Allow them in this site's settings in your browser.");
  }
  await subscribe();
  localStorage.setItem(wishOf(memberId), 'on');
}

export async function turnPushOff(memberId: string): Promise<void> {
  const subscription = await (await pushManager()).getSubscription();
  if (subscription) {
    await dataOf(kith.DELETE('/api/push-subscriptions', { body: { endpoint: subscription.endpoint } }));
    await subscription.unsubscribe();
  }
  localStorage.removeItem(wishOf(memberId));
}

/** A device belongs to the session that registered it, so each new session must do so again. */
export async function resumePush(memberId: string): Promise<void> {
  if (isPushOn(memberId)) await subscribe();
}
