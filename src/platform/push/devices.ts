import { ECDH } from 'node:crypto';

export interface BrowserSubscription {
  readonly endpoint: string;
  readonly p256dh: string;
  readonly auth: string;
}

// Browsers give base64url; pages that encode the keys themselves often send padded base64.
const BASE64 = /^[\w+/-]+={0,2}$/;
const UNCOMPRESSED_POINT = 4;
const MAX_EXPO_TOKEN_LENGTH = 256;

const decode = (text: string): Buffer => Buffer.from(BASE64.test(text) ? text : '', 'base64');

/** Web Push is always over TLS. Where the address leads is for `Outbound.check` to judge. */
export function isPushEndpoint(endpoint: string): boolean {
  return URL.parse(endpoint)?.protocol === 'https:';
}

/** Whether it is an uncompressed point on the P-256 curve. */
export function isP256dhKey(p256dh: string): boolean {
  const point = decode(p256dh);
  if (point[0] !== UNCOMPRESSED_POINT) return false;
  try {
    ECDH.convertKey(point, 'prime256v1');
    return true;
  } catch {
    return false;
  }
}

export function isAuthSecret(auth: string): boolean {
  return decode(auth).length === 16;
}

/** Either name around printable ASCII, or a bare GUID. */
const EXPO_TOKEN = /^(Expo(nent)?PushToken\[[!-~]+\]|[\dA-Za-z]{8}(-[\dA-Za-z]{4}){3}-[\dA-Za-z]{12})$/;

export function isExpoToken(token: string): boolean {
  return token.length <= MAX_EXPO_TOKEN_LENGTH && EXPO_TOKEN.test(token);
}
