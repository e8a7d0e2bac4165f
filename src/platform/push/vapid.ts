import { createECDH } from 'node:crypto';
import { LRUCache } from 'lru-cache';
import { getVapidHeaders } from 'web-push';
import { HOUR } from '../clock.ts';
import { errorMessage, OperatorError } from '../errors.ts';
import type { Settings } from '../settings.ts';

export interface Vapid {
  readonly publicKey: string;
  authorizationFor(endpoint: string): string;
}

/** Apple refuses a contact that is not on a public domain. */
const NOT_PUBLIC = /^[^.]*$|^[\d.]+$|\.(invalid|local|localhost|internal|test)$/i;
const NOBODY = 'mailto:admin@example.com';
/** A token lasts twelve hours, and Apple asks for a new one at most hourly. */
const RENEW_AFTER_MS = 6 * HOUR;

/** How push services can reach the operator. */
export function vapidSubject({ VAPID_SUBJECT, PUBLIC_URL, CLIENT_URL, MAIL_FROM }: Settings): string {
  const site = [PUBLIC_URL, CLIENT_URL].find(
    (url) => url?.startsWith('https:') && !NOT_PUBLIC.test(new URL(url).hostname),
  );
  const [sender, domain = ''] = /[^\s<]+@([^\s>]+)/.exec(MAIL_FROM) ?? [];
  return VAPID_SUBJECT ?? site ?? (NOT_PUBLIC.test(domain) ? NOBODY : `mailto:${sender}`);
}

export function createVapid(subject: string, privateKey: string, now: () => number): Vapid {
  const pair = createECDH('prime256v1');
  const sign = (origin: string): string =>
    getVapidHeaders(origin, subject, pair.getPublicKey('base64url'), privateKey, 'aes128gcm').Authorization;
  try {
    pair.setPrivateKey(privateKey, 'base64url');
    // Signing once brings a wrong subject or key to light at start.
    sign('https://push.invalid');
  } catch (error) {
    throw new OperatorError(`The VAPID key or subject is wrong: ${errorMessage(error)}`);
  }
  const signed = new LRUCache<string, string>({
    max: 1000,
    ttl: RENEW_AFTER_MS,
    ttlResolution: 0,
    perf: { now },
    memoMethod: sign,
  });
  return {
    publicKey: pair.getPublicKey('base64url'),
    authorizationFor: (endpoint) => signed.memo(new URL(endpoint).origin),
  };
}
