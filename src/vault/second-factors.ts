import { randomBytes } from 'node:crypto';
import { Secret, TOTP } from 'otpauth';
import { memberKey } from '../domain/schema.ts';
import { HOUR, later, MINUTE } from '../platform/clock.ts';
import { decrypt, encrypt } from '../platform/crypto/cipher.ts';
import { type Queryable, sql } from '../platform/postgres/database.ts';
import type { Vault } from './vault.ts';

const SECRET_BYTES = 20;
const RECOVERY_CODES = 10;
const FREE_TRIES = 5;
const FIRST_LOCK_MS = 5 * MINUTE;
const LONGEST_LOCK_MS = HOUR;

interface FactorRow {
  readonly sealed_secret: Buffer;
  readonly last_step: number | null;
  readonly failures: number;
  readonly locked_until: string | null;
}

const sealedAs = (memberId: string): string => `second factor of ${memberId}`;

/** Apps show a code in groups, and people type them in either case. */
const bare = (code: string): string => code.normalize('NFKC').replace(/[\s-]/g, '').toUpperCase();

const recoveryDigest = (vault: Vault, memberId: string, code: string): Buffer =>
  vault.digest(`recovery code ${memberId} ${bare(code)}`);

/** Stores a new secret that does not count yet. Gives nothing if the member has one that does. */
export async function proposeSecret(vault: Vault, memberId: string): Promise<Secret | undefined> {
  const secret = new Secret({ size: SECRET_BYTES });
  const key = await vault.keys.obtain(memberKey(memberId));
  const stored = await vault.db.query(sql`
    insert into vault_second_factors (member_id, sealed_secret)
    select member_id, ${encrypt(key, Buffer.from(secret.bytes), sealedAs(memberId))}
    from vault_credentials where member_id = ${memberId} for share
    on conflict (member_id) do update
      set sealed_secret = excluded.sealed_secret, last_step = null, failures = 0, locked_until = null
      where not vault_second_factors.is_enabled
    returning member_id`);
  return stored.length > 0 ? secret : undefined;
}

/** Gives the recovery codes; or nothing, unless the proposed secret has been confirmed by a code. */
export async function enableSecret(
  vault: Vault,
  tx: Queryable,
  memberId: string,
): Promise<string[] | undefined> {
  const codes = Array.from({ length: RECOVERY_CODES }, () =>
    randomBytes(8)
      .toString('hex')
      .replace(/(.{4})(?=.)/g, '$1-'),
  );
  const enabled = await tx.query(sql`
    update vault_second_factors
    set is_enabled = true, recovery_digests = ${codes.map((code) => recoveryDigest(vault, memberId, code))}
    where member_id = ${memberId} and not is_enabled and last_step is not null
    returning member_id`);
  return enabled.length > 0 ? codes : undefined;
}

export async function removeSecret(tx: Queryable, memberId: string): Promise<void> {
  await tx.query(sql`delete from vault_second_factors where member_id = ${memberId}`);
}

/** The 30-second step that a code belongs to, if that is the present one or a neighbour. */
function stepOf(secret: Buffer, code: string, now: Date): number | undefined {
  if (!/^\d{6}$/.test(code)) return undefined;
  const totp = new TOTP({ secret: Secret.fromHex(secret.toString('hex')) });
  const timestamp = now.getTime();
  const drift = totp.validate({ token: code, timestamp, window: 1 });
  return drift === null ? undefined : totp.counter({ timestamp }) + drift;
}

function lockAfter(failures: number, now: Date): Date | null {
  if (failures < FREE_TRIES) return null;
  return later(now, Math.min(FIRST_LOCK_MS * 2 ** (failures - FREE_TRIES), LONGEST_LOCK_MS));
}

export type Verdict =
  | { readonly outcome: 'right' | 'recovery code' | 'wrong' | 'no secret' }
  | { readonly outcome: 'locked'; readonly until: Date };

/** Uses a code up, or counts it as wrong. Tries take turns, so sending many at once gains nothing. */
export async function tryCode(vault: Vault, memberId: string, code: string, now: Date): Promise<Verdict> {
  const key = await vault.keys.obtain(memberKey(memberId));
  return vault.db.transaction(async (tx) => {
    const [factor] = await tx.query<FactorRow>(sql`
      select sealed_secret, last_step, failures, locked_until from vault_second_factors
      where member_id = ${memberId} for update`);
    if (!factor) return { outcome: 'no secret' };
    const until = new Date(factor.locked_until ?? 0);
    if (until > now) return { outcome: 'locked', until };

    const step = stepOf(decrypt(key, factor.sealed_secret, sealedAs(memberId)), bare(code), now);
    if (step !== undefined && step > (factor.last_step ?? 0)) {
      await tx.query(
        sql`update vault_second_factors set last_step = ${step}, failures = 0 where member_id = ${memberId}`,
      );
      return { outcome: 'right' };
    }

    const digest = recoveryDigest(vault, memberId, code);
    const recovered = await tx.query(sql`
      update vault_second_factors set recovery_digests = array_remove(recovery_digests, ${digest}), failures = 0
      where member_id = ${memberId} and ${digest} = any(recovery_digests) returning member_id`);
    if (recovered.length > 0) return { outcome: 'recovery code' };

    const failures = factor.failures + 1;
    await tx.query(sql`
      update vault_second_factors set failures = ${failures}, locked_until = ${lockAfter(failures, now)}
      where member_id = ${memberId}`);
    return { outcome: 'wrong' };
  });
}
