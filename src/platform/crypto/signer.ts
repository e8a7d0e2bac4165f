import { createHmac, createSecretKey, timingSafeEqual } from 'node:crypto';
import { memoize } from '../memoize.ts';
import { deriveKey } from './cipher.ts';
import type { Keyring } from './keyring.ts';

/**
 * Vouches for values that leave the service in an address and come back later, until the master key is rotated.
 * Start the parts with their purpose.
 */
export interface Signer {
  sign(...parts: readonly (string | number)[]): string;
  isGenuine(signature: string, ...parts: readonly (string | number)[]): boolean;
}

export function isSameSignature(one: string, other: string): boolean {
  const [given, right] = [Buffer.from(one), Buffer.from(other)];
  return given.length === right.length && timingSafeEqual(given, right);
}

export function createSigner(keyring: Keyring): Signer {
  const keyOf = memoize((masterKey: Buffer) => createSecretKey(deriveKey(masterKey, 'signed addresses')));
  const signWith = (masterKey: Buffer, parts: readonly (string | number)[]): string =>
    createHmac('sha256', keyOf(masterKey)).update(parts.join('\n')).digest('base64url');
  return {
    sign: (...parts) => signWith(keyring.current, parts),
    isGenuine: (signature, ...parts) =>
      keyring.candidates.some((key) => isSameSignature(signature, signWith(key, parts))),
  };
}
