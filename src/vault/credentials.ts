import { hash, verify } from '@node-rs/argon2';
import { type Queryable, type Sql, sql } from '../platform/postgres/database.ts';
import { type Claim, IS_IDENTITY, rowOfClaim } from './claims.ts';
import type { Vault } from './vault.ts';

/** The ways in which a member can show who they are. */
export interface Credentials {
  readonly memberId: string;
  /** Rises with each change of them. */
  readonly generation: number;
  readonly passwordHash: string | null;
  readonly hasSecondFactor: boolean;
  /** Of the sign-in providers that are linked. */
  readonly issuers: readonly string[];
}

export const FIRST_GENERATION = 0;

/** Argon2id, the library's default, at the cost that OWASP advises. */
export const HASH_COST = { memoryCost: 19_456, timeCost: 2, parallelism: 1 };

// Keyboards differ in how they compose accented letters.
const normalized = (password: string): string => password.normalize('NFKC');

export function hashPassword(password: string): Promise<string> {
  return hash(normalized(password), HASH_COST);
}

export async function storePassword(
  tx: Queryable,
  memberId: string,
  passwordHash: string | null,
): Promise<void> {
  await tx.query(sql`
    insert into vault_credentials (member_id, password_hash) values (${memberId}, ${passwordHash})
    on conflict (member_id) do update set password_hash = excluded.password_hash`);
}

async function read(db: Queryable, memberId: Sql): Promise<Credentials | undefined> {
  const [credentials] = await db.query<Credentials>(sql`
    select member_id as "memberId", generation, password_hash as "passwordHash",
      exists (select from vault_second_factors f where f.member_id = c.member_id and is_enabled) as "hasSecondFactor",
      array(select distinct kind from vault_claims l where l.member_id = c.member_id and ${IS_IDENTITY}) as issuers
    from vault_credentials c where member_id = ${memberId}`);
  return credentials;
}

export function credentialsOf(db: Queryable, memberId: string): Promise<Credentials | undefined> {
  return read(db, sql`${memberId}`);
}

export function credentialsOfHolder(vault: Vault, claim: Claim): Promise<Credentials | undefined> {
  return read(vault.db, sql`(select member_id from ${rowOfClaim(vault, claim)})`);
}

/** Takes as long for an unknown member as for a known one. */
export async function passwordMatches(
  credentials: Credentials | undefined,
  password: string,
): Promise<boolean> {
  if (credentials?.passwordHash) return verify(credentials.passwordHash, normalized(password));
  await hashPassword(password);
  return false;
}

/** Keeps the credentials from changing until the transaction ends. Gives their generation, if there are any. */
export async function lockCredentials(tx: Queryable, memberId: string): Promise<number | undefined> {
  const [locked] = await tx.query<{ generation: number }>(
    sql`select generation from vault_credentials where member_id = ${memberId} for no key update`,
  );
  return locked?.generation;
}

export async function raiseGeneration(tx: Queryable, memberId: string): Promise<void> {
  await tx.query(sql`update vault_credentials set generation = generation + 1 where member_id = ${memberId}`);
}

/** Their tokens, second factor and known devices go with them. */
export async function removeCredentials(tx: Queryable, memberId: string): Promise<void> {
  await tx.query(sql`delete from vault_credentials where member_id = ${memberId}`);
}
