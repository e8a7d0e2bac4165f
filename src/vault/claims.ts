import { canonicalEmail, caseless } from '../domain/spelling.ts';
import { type Queryable, type Sql, sql } from '../platform/postgres/database.ts';
import { rotatedDigest } from './master-key.ts';
import type { Vault } from './vault.ts';

/** Something that only one member may have. */
export interface Claim {
  /** An identity at a sign-in provider has the provider's issuer, a web address, as its kind. */
  readonly kind: 'email' | 'former email' | 'username' | `http${string}`;
  readonly value: string;
}

export interface Holder {
  readonly memberId: string;
  readonly claimedAt: string;
  readonly ticket: string;
}

export function identityClaim({ issuer, subject }: { issuer: string; subject: string }): Claim {
  return { kind: issuer as Claim['kind'], value: subject };
}

export const IS_IDENTITY: Sql = sql`kind like 'http%'`;

function digestOf(vault: Vault, { kind, value }: Claim): Sql {
  const canonical =
    kind === 'username' ? caseless(value) : kind.startsWith('http') ? value : canonicalEmail(value);
  return rotatedDigest(vault.keyring, vault.digest(canonical));
}

/** A vault of format 1 knows an email by its lower case alone, and a digest cannot be made anew without its text. */
function olderDigestOf(vault: Vault, claim: Claim): Sql {
  if (claim.kind !== 'email') return digestOf(vault, claim);
  return rotatedDigest(vault.keyring, vault.digest(claim.value.normalize('NFC').toLowerCase()));
}

const digestsOf = (vault: Vault, claim: Claim): Sql =>
  sql`(${digestOf(vault, claim)}, ${olderDigestOf(vault, claim)})`;

/** Of two older accounts whose emails now count as one, each is found by its own spelling. */
export function rowOfClaim(vault: Vault, claim: Claim): Sql {
  return sql`vault_claims where kind = ${claim.kind} and digest in ${digestsOf(vault, claim)}
    order by digest = ${olderDigestOf(vault, claim)} desc limit 1`;
}

export async function holderOf(vault: Vault, claim: Claim): Promise<Holder | undefined> {
  const [holder] = await vault.db.query<Holder>(
    sql`select member_id as "memberId", claimed_at as "claimedAt", ticket from ${rowOfClaim(vault, claim)}`,
  );
  return holder;
}

/** Whether the member holds the claim now. */
export async function stake(
  vault: Vault,
  tx: Queryable,
  claim: Claim,
  memberId: string,
  now: Date,
): Promise<boolean> {
  const staked = await tx.query(sql`
    insert into vault_claims (kind, digest, member_id, claimed_at)
    values (${claim.kind}, coalesce((select digest from ${rowOfClaim(vault, claim)}), ${digestOf(vault, claim)}), ${memberId}, ${now})
    on conflict (kind, digest) do update set claimed_at = excluded.claimed_at, ticket = excluded.ticket
      where vault_claims.member_id = excluded.member_id
    returning member_id`);
  return staked.length > 0;
}

/** Does nothing if the claim has been staked again since the holder was read. */
export async function release(tx: Queryable, { memberId, ticket }: Holder): Promise<void> {
  await tx.query(sql`delete from vault_claims where member_id = ${memberId} and ticket = ${ticket}`);
}

/** The member's other claims of this kind. Gives whether there were any. */
export async function releaseOthers(
  vault: Vault,
  tx: Queryable,
  kept: Claim,
  memberId: string,
): Promise<boolean> {
  const released = await tx.query(sql`
    delete from vault_claims where member_id = ${memberId} and kind = ${kept.kind} and digest not in ${digestsOf(vault, kept)}
    returning kind`);
  return released.length > 0;
}

/** Those at one issuer, or at all. */
export async function releaseIdentities(tx: Queryable, memberId: string, issuer?: string): Promise<void> {
  await tx.query(
    sql`delete from vault_claims where member_id = ${memberId} and ${IS_IDENTITY} and kind = coalesce(${issuer}, kind)`,
  );
}

export async function releaseAll(tx: Queryable, memberId: string): Promise<void> {
  await tx.query(sql`delete from vault_claims where member_id = ${memberId}`);
}
