import { createECDH } from 'node:crypto';
import { generateRequestDetails, generateVAPIDKeys, getVapidHeaders } from 'web-push';
import { errorMessage, OperatorError, Unavailable } from '../errors.ts';
import type { Outbound } from '../outbound.ts';
import { type BrowserSubscription, isAuthSecret, isP256dhKey, isPushEndpoint } from './devices.ts';
import { fitted, type PushMessage, topicOf } from './message.ts';
import { afterRefusal, type Delivered, TOO_LARGE, type Undelivered } from './outcome.ts';

export interface BrowserSenderOptions {
  readonly outbound: Outbound;
  /** From `newVapidKey`, and kept: browsers tie their subscriptions to it. */
  readonly privateKey: string;
  /** The operator's `mailto:` or `https:` address. Safari refuses one on localhost. */
  readonly subject: string;
  readonly timeoutMs?: number;
  readonly now?: () => number;
}

export interface BrowserSender {
  /** The `applicationServerKey` with which a page subscribes. */
  readonly publicKey: string;
  /** The service worker receives `{ title, body, data }` as JSON. Never throws. */
  send(subscription: BrowserSubscription, message: PushMessage): Promise<Delivered | Undelivered>;
}

interface Vapid {
  readonly subject: string;
  readonly publicKey: string;
  readonly privateKey: string;
}

/** What is left of 4,096 bytes once encrypted. web-push does not check it. */
const MAX_PLAINTEXT_BYTES = 3993;

/** A private key. The public one follows from it, so there is one secret to keep. */
export function newVapidKey(): string {
  return generateVAPIDKeys().privateKey;
}

function vapidOf({ subject, privateKey }: BrowserSenderOptions): Vapid {
  try {
    const pair = createECDH('prime256v1');
    pair.setPrivateKey(privateKey, 'base64url');
    const publicKey = pair.getPublicKey('base64url');
    // Signing once brings a wrong subject or key to light at start.
    getVapidHeaders('https://push.invalid', subject, publicKey, privateKey, 'aes128gcm');
    return { subject, publicKey, privateKey };
  } catch (error) {
    throw new OperatorError(`The VAPID key or subject is wrong: ${errorMessage(error)}`);
  }
}

export function createBrowserSender(options: BrowserSenderOptions): BrowserSender {
  const { outbound, timeoutMs = 15_000, now = Date.now } = options;
  const vapidDetails = vapidOf(options);

  async function deliver(
    { endpoint, p256dh, auth }: BrowserSubscription,
    message: PushMessage,
  ): Promise<Delivered | Undelivered> {
    if (!isPushEndpoint(endpoint) || !isP256dhKey(p256dh) || !isAuthSecret(auth)) {
      return { status: 'failed', reason: 'The subscription is malformed' };
    }
    const payload = fitted(
      { title: message.title, body: message.body, data: message.data },
      MAX_PLAINTEXT_BYTES,
    );
    if (!payload) return TOO_LARGE;

    // web-push encrypts and signs. It does not send, since it would read an endless answer for ever.
    const { headers, body } = generateRequestDetails(
      { endpoint, keys: { p256dh, auth } },
      JSON.stringify(payload),
      {
        vapidDetails,
        TTL: Math.ceil(message.ttlSeconds),
        urgency: message.urgency,
        topic: topicOf(message),
      },
    );
    const { status, headers: answer } = await outbound.post(endpoint, { headers, body, timeoutMs });
    if (status >= 200 && status < 300) return { status: 'delivered' };
    if (status === 404 || status === 410) return { status: 'gone' };
    const reason = `The push service answered ${status}`;
    return afterRefusal({ status, retryAfter: answer['retry-after'], reason }, now());
  }

  return {
    publicKey: vapidDetails.publicKey,
    send: (subscription, message) =>
      deliver(subscription, message).catch((error: unknown) => ({
        status: error instanceof Unavailable ? 'retry' : 'failed',
        reason: errorMessage(error),
      })),
  };
}
