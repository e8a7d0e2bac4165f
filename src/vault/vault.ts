import { createHmac } from 'node:crypto';
import { deriveKey } from '../platform/crypto/cipher.ts';
import type { Keyring } from '../platform/crypto/keyring.ts';
import { memoize } from '../platform/memoize.ts';
import type { Database } from '../platform/postgres/database.ts';
import { Keys } from './keys.ts';

/** The durable data that must be possible to erase, and so cannot live in the log. */
export interface Vault {
  readonly db: Database;
  readonly keys: Keys;
  readonly keyring: Keyring;
  /** A fingerprint to look a random secret up by. It outlasts a rotation, so see also `rotatedDigest` and `signForGood`. */
  digest(text: string): Buffer;
}

const digestKeyOf = memoize((masterKey: Buffer) => deriveKey(masterKey, 'vault digests'));

export function openVault(db: Database, keyring: Keyring): Vault {
  return {
    db,
    keyring,
    keys: new Keys(db, keyring),
    digest: (text) => createHmac('sha256', digestKeyOf(keyring.first)).update(text).digest(),
  };
}
