import { encrypt } from '../platform/crypto/cipher.ts';
import { sql } from '../platform/postgres/database.ts';
import { underMasterKey } from './master-key.ts';
import type { Vault } from './vault.ts';

/**
 * Keeps a key that was chosen outside, such as a webhook's signing secret. It belongs to no member, and
 * is read, backed up and erased like any other. The first key stored under an id stays.
 */
export async function storeGivenKey({ db, keyring }: Vault, id: string, key: Buffer): Promise<void> {
  const wrapped = underMasterKey(keyring, (masterKey) => encrypt(masterKey, key, id));
  await db.query(sql`
    insert into vault_keys (id, owner_id, wrapped) values (${id}, ${id}, ${wrapped})
    on conflict do nothing`);
}
