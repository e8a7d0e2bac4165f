import { type Queryable, sql } from '../../platform/database.ts';
import type { Vault } from './vault.ts';

/** Something that only one member may have. */
export interface Claim {
  readonly kind: 'email' | 'username';
  readonly value: string;
}

export interface Holder {
  readonly memberId: string;
  readonly claimedAt: string;
}

const digestOf = (vault: Vault, { value }: Claim): Buffer =>
  vault.digest(value.normalize('NFC').toLowerCase());

export async function holderOf(vault: Vault, claim: Claim): Promise<Holder | undefined> {
  const [holder] = await vault.db.query<Holder>(sql`
    select member_id as "memberId", claimed_at as "claimedAt" from vault_claims
    where kind = ${claim.kind} and digest = ${digestOf(vault, claim)}`);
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
    values (${claim.kind}, ${digestOf(vault, claim)}, ${memberId}, ${now})
    on conflict (kind, digest) do update set claimed_at = excluded.claimed_at
      where vault_claims.member_id = excluded.member_id
    returning member_id`);
  return staked.length > 0;
}

export async function releaseAll(tx: Queryable, memberId: string): Promise<void> {
  await tx.query(sql`delete from vault_claims where member_id = ${memberId}`);
}
