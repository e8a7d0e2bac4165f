import { hash, verify } from '@node-rs/argon2';
import { type Queryable, sql } from '../../platform/database.ts';

/** Argon2id, the library's default, at the cost that OWASP advises. */
const COST = { memoryCost: 19_456, timeCost: 2, parallelism: 1 };

// Keyboards differ in how they compose accented letters.
const normalized = (password: string): string => password.normalize('NFKC');

export function hashPassword(password: string): Promise<string> {
  return hash(normalized(password), COST);
}

export async function storePassword(tx: Queryable, memberId: string, passwordHash: string): Promise<void> {
  await tx.query(sql`
    insert into vault_credentials (member_id, password_hash) values (${memberId}, ${passwordHash})
    on conflict (member_id) do update set password_hash = excluded.password_hash`);
}

/** Takes as long for an unknown member as for a known one. */
export async function passwordMatches(
  db: Queryable,
  memberId: string | undefined,
  password: string,
): Promise<boolean> {
  const [stored] = await db.query<{ password_hash: string | null }>(
    sql`select password_hash from vault_credentials where member_id = ${memberId}`,
  );
  if (stored?.password_hash) return verify(stored.password_hash, normalized(password));
  await hashPassword(password);
  return false;
}

export async function removeCredentials(tx: Queryable, memberId: string): Promise<void> {
  await tx.query(sql`delete from vault_credentials where member_id = ${memberId}`);
}
