import { encrypt } from '../../platform/cipher.ts';
import { type Queryable, sql } from '../../platform/database.ts';

/**
 * Keeps a key that was chosen outside, such as a webhook's signing secret. It belongs to no member, and
 * is read, backed up and erased like any other. The first key stored under an id stays.
 */
export async function storeGivenKey(
  db: Queryable,
  masterKey: Buffer,
  id: string,
  key: Buffer,
): Promise<void> {
  await db.query(sql`
    insert into vault_keys (id, owner_id, wrapped) values (${id}, ${id}, ${encrypt(masterKey, key, id)})
    on conflict do nothing`);
}
