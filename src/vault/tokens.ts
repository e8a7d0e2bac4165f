import { randomBytes } from 'node:crypto';
import { DAY, HOUR, later, MINUTE } from '../platform/clock.ts';
import { type Queryable, sql } from '../platform/postgres/database.ts';
import type { Vault } from './vault.ts';

export const UNDO_LASTS_MS: number = 7 * DAY;

const LIFETIMES_MS = {
  'verify-email': DAY,
  'reset-password': HOUR,
  'second-factor': 5 * MINUTE,
  'change-email': DAY,
  'undo-email-change': UNDO_LASTS_MS,
  invitation: 14 * DAY,
};
export type Purpose = keyof typeof LIFETIMES_MS;

/** A secret that is good for one thing, once. Only its digest is kept. */
export interface Token {
  readonly purpose: Purpose;
  readonly secret: string;
}

export async function issueToken(
  vault: Vault,
  tx: Queryable,
  memberId: string,
  purpose: Purpose,
  now: Date,
): Promise<Token> {
  const secret = randomBytes(32).toString('base64url');
  await tx.query(sql`
    insert into vault_tokens (digest, member_id, purpose, issued_at, expires_at)
    values (${vault.digest(secret)}, ${memberId}, ${purpose}, ${now}, ${later(now, LIFETIMES_MS[purpose])})`);
  return { purpose, secret };
}

/** When each was issued, oldest first. Spent ones count too. */
export async function issuedSince(
  tx: Queryable,
  memberId: string,
  purpose: Purpose,
  time: Date,
): Promise<Date[]> {
  const rows = await tx.query<{ issued_at: string }>(sql`
    select issued_at from vault_tokens
    where member_id = ${memberId} and purpose = ${purpose} and issued_at > ${time} order by issued_at`);
  return rows.map(({ issued_at }) => new Date(issued_at));
}

/** Whose token it is, if it has not expired. */
export async function ownerOfToken(
  vault: Vault,
  token: Token,
  now: Date,
  { isSpent = false } = {},
): Promise<string | undefined> {
  const [row] = await vault.db.query<{ member_id: string }>(sql`
    select member_id from vault_tokens
    where digest = ${vault.digest(token.secret)} and purpose = ${token.purpose} and expires_at > ${now}
      and is_spent = ${isSpent}`);
  return row?.member_id;
}

/** False if it was spent already. */
export async function spendToken(vault: Vault, tx: Queryable, { secret }: Token): Promise<boolean> {
  const spent = await tx.query(sql`
    update vault_tokens set is_spent = true where digest = ${vault.digest(secret)} and not is_spent returning purpose`);
  return spent.length > 0;
}

export async function spendAllTokens(
  tx: Queryable,
  memberId: string,
  purposes: readonly Purpose[],
): Promise<void> {
  await tx.query(
    sql`update vault_tokens set is_spent = true where member_id = ${memberId} and purpose = any(${purposes})`,
  );
}

/** This one, and its member's later ones of the same purpose. */
export async function spendTokensFrom(vault: Vault, tx: Queryable, { secret }: Token): Promise<void> {
  await tx.query(sql`
    update vault_tokens later set is_spent = true from vault_tokens first
    where first.digest = ${vault.digest(secret)} and later.member_id = first.member_id and later.purpose = first.purpose
      and later.issued_at >= first.issued_at`);
}

export async function withdrawToken(vault: Vault, { secret }: Token): Promise<void> {
  await vault.db.query(sql`delete from vault_tokens where digest = ${vault.digest(secret)}`);
}

export async function forgetExpiredTokens(db: Queryable, now: Date): Promise<void> {
  await db.query(sql`delete from vault_tokens where expires_at < ${now}`);
}
