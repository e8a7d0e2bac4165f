import { createHmac, createSecretKey, timingSafeEqual } from 'node:crypto';
import { deriveKey, perKey } from './cipher.ts';
import type { Keyring } from './keyring.ts';

/** Vouches for values that leave the service in an address and come back later. Start the parts with their purpose. */
export interface Signer {
  sign(...parts: readonly (string | number)[]): string;
  isGenuine(signature: string, ...parts: readonly (string | number)[]): boolean;
  /** For links that have been mailed and must outlast a rotation. Whoever has a former key can forge them. */
  wasEverGenuine(signature: string, ...parts: readonly (string | number)[]): boolean;
}

export function createSigner(keyring: Keyring): Signer {
  const keyOf = perKey((masterKey) => createSecretKey(deriveKey(masterKey, 'signed addresses')));
  const signWith = (masterKey: Buffer, parts: readonly (string | number)[]): string =>
    createHmac('sha256', keyOf(masterKey)).update(parts.join('\n')).digest('base64url');
  const fitsAny = (keys: Buffer[], signature: string, parts: readonly (string | number)[]): boolean =>
    keys.some((key) => {
      const [given, right] = [Buffer.from(signature), Buffer.from(signWith(key, parts))];
      return given.length === right.length && timingSafeEqual(given, right);
    });
  return {
    sign: (...parts) => signWith(keyring.current, parts),
    isGenuine: (signature, ...parts) => fitsAny(keyring.candidates, signature, parts),
    wasEverGenuine: (signature, ...parts) =>
      fitsAny([...keyring.candidates, ...keyring.former], signature, parts),
  };
}
