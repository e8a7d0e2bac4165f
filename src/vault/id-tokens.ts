import type { Assertion } from '../platform/oidc/verify.ts';
import { type Queryable, sql } from '../platform/postgres/database.ts';
import type { Vault } from './vault.ts';

/** False if it was spent already. */
export async function spendIdToken(vault: Vault, { signedPart, expiresAt }: Assertion): Promise<boolean> {
  const spent = await vault.db.query(sql`
    insert into vault_spent_id_tokens (digest, expires_at) values (${vault.digest(signedPart)}, ${expiresAt})
    on conflict do nothing returning expires_at`);
  return spent.length > 0;
}

export async function unspendIdToken(vault: Vault, { signedPart }: Assertion): Promise<void> {
  await vault.db.query(sql`delete from vault_spent_id_tokens where digest = ${vault.digest(signedPart)}`);
}

export async function forgetExpiredIdTokens(db: Queryable, now: Date): Promise<void> {
  await db.query(sql`delete from vault_spent_id_tokens where expires_at < ${now}`);
}
