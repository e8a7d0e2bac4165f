import { createHmac } from 'node:crypto';
import { deriveKey } from '../../platform/cipher.ts';
import type { Database } from '../../platform/database.ts';
import { Keys } from './keys.ts';

/** The durable data that must be possible to erase, and so cannot live in the log. */
export interface Vault {
  readonly db: Database;
  readonly keys: Keys;
  /** A fingerprint to look a secret up by. Without the master key it cannot even be guessed at. */
  digest(text: string): Buffer;
}

export function openVault(db: Database, masterKey: Buffer): Vault {
  const digestKey = deriveKey(masterKey, 'vault digests');
  return {
    db,
    keys: new Keys(db, masterKey),
    digest: (text) => createHmac('sha256', digestKey).update(text).digest(),
  };
}
