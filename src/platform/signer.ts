import { createHmac, createSecretKey, timingSafeEqual } from 'node:crypto';
import { deriveKey } from './cipher.ts';

/** Vouches for values that leave the service in an address and come back later. Start the parts with their purpose. */
export interface Signer {
  sign(...parts: readonly (string | number)[]): string;
  isGenuine(signature: string, ...parts: readonly (string | number)[]): boolean;
}

export function createSigner(masterKey: Buffer): Signer {
  const key = createSecretKey(deriveKey(masterKey, 'signed addresses'));
  const sign: Signer['sign'] = (...parts) =>
    createHmac('sha256', key).update(parts.join('\n')).digest('base64url');
  return {
    sign,
    isGenuine(signature, ...parts): boolean {
      const [given, right] = [Buffer.from(signature), Buffer.from(sign(...parts))];
      return given.length === right.length && timingSafeEqual(given, right);
    },
  };
}
