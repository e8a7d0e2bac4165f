import { generateRequestDetails, generateVAPIDKeys } from 'web-push';
import { errorMessage, Unavailable } from '../errors.ts';
import type { Outbound, OutboundAnswer } from '../http/outbound.ts';
import { type BrowserSubscription, isAuthSecret, isP256dhKey, isPushEndpoint } from './devices.ts';
import { fitted, type PushMessage, topicOf } from './message.ts';
import { afterRefusal, type Delivered, TOO_LARGE, type Undelivered } from './outcome.ts';
import { createVapid } from './vapid.ts';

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

/** What is left of 4,096 bytes once encrypted. web-push does not check it. */
const MAX_PLAINTEXT_BYTES = 3993;
/** Short words only: anything else may be the device's address. */
const PLAIN_WORDS = /^(?!.*\S{30})[\w .,:'()-]{1,200}$/;

/** A private key. The public one follows from it, so there is one secret to keep. */
export function newVapidKey(): string {
  return generateVAPIDKeys().privateKey;
}

/** Microsoft explains in a header, Apple and Mozilla in JSON, and Google in plain text. */
function reasonOf({ status, headers, excerpt }: OutboundAnswer): string {
  const inJson = /"(?:reason|message)"\s*:\s*"([^"]*)"/.exec(excerpt)?.[1];
  const words = String(headers['x-wns-error-description'] ?? inJson ?? excerpt).trim();
  return `The push service answered ${status}${PLAIN_WORDS.test(words) ? `: ${words}` : ''}`;
}

export function createBrowserSender(options: BrowserSenderOptions): BrowserSender {
  const { outbound, timeoutMs = 15_000, now = Date.now } = options;
  const vapid = createVapid(options.subject, options.privateKey, now);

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

    // web-push encrypts. It does not send, since it would read an endless answer for ever.
    const { headers, body } = generateRequestDetails(
      { endpoint, keys: { p256dh, auth } },
      JSON.stringify(payload),
      {
        TTL: Math.ceil(message.ttlSeconds),
        urgency: message.urgency,
        topic: topicOf(message),
      },
    );
    const answer = await outbound.post(endpoint, {
      headers: { ...headers, Authorization: vapid.authorizationFor(endpoint) },
      body,
      timeoutMs,
      excerptLength: 1000,
    });
    const { status } = answer;
    if (status >= 200 && status < 300) return { status: 'delivered' };
    if (status === 404 || status === 410) return { status: 'gone' };
    return afterRefusal(
      { status, retryAfter: answer.headers['retry-after'], reason: reasonOf(answer) },
      now(),
    );
  }

  return {
    publicKey: vapid.publicKey,
    send: (subscription, message) =>
      deliver(subscription, message).catch((error: unknown) => ({
        status: error instanceof Unavailable ? 'retry' : 'failed',
        reason: errorMessage(error),
      })),
  };
}
