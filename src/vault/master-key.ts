import { createHmac } from 'node:crypto';
import type pg from 'pg';
import { keepRunning, type Stoppable } from '../platform/concurrency/background.ts';
import { decrypt, deriveKey } from '../platform/crypto/cipher.ts';
import { type Keyring, keyId, openFormerKeys, proofOf } from '../platform/crypto/keyring.ts';
import type { Secrets } from '../platform/crypto/secrets.ts';
import type { Logger } from '../platform/logger.ts';
import { memoize } from '../platform/memoize.ts';
import { untilAborted, withConnectionUntil } from '../platform/postgres/connection.ts';
import { type Database, type Queryable, type Sql, sql } from '../platform/postgres/database.ts';

export const SECRETS_CHANNEL = 'kith_secrets';
export const NEXT_KEY = 'next master key';

/** Each process shares this lock for the newest key that it knows, so a rotation can wait until all know the next. */
export const lockOfKey = (key: Buffer): string => `knows the master key ${keyId(proofOf(key))}`;

/** The place, from 1, of the master key among the candidates. A process that has missed a rotation gets an outage. */
export function masterKeyIndex(candidates: readonly Buffer[]): Sql {
  return sql`(select master_key_index(${candidates.map(proofOf)}::bytea[]))`;
}

/** A value that depends on the master key. The database chooses it, so no statement can straddle a rotation. */
export function underMasterKey({ candidates }: Keyring, make: (masterKey: Buffer) => Buffer): Sql {
  return sql`(${candidates.map((key) => make(key))}::bytea[])[${masterKeyIndex(candidates)}]`;
}

const digestKeyOf = memoize((masterKey: Buffer) => deriveKey(masterKey, 'rotated digests'));

/** A digest cannot be made anew without its text, so each rotation digests it once more, with the new key. */
export function digestAgain(digest: Buffer, masterKey: Buffer): Buffer {
  return createHmac('sha256', digestKeyOf(masterKey)).update(digest).digest();
}

/** For a digest of something that could be guessed, such as an email: former keys are of no use against it. */
export function rotatedDigest(keyring: Keyring, digest: Buffer): Sql {
  const present = [...keyring.former, keyring.current].slice(1).reduce(digestAgain, digest);
  return underMasterKey(keyring, (key) => (key === keyring.current ? present : digestAgain(present, key)));
}

/** Brings the keyring up to date with the vault. It leaves one alone that holds no key to this vault. */
export async function readKeyring(db: Queryable, keyring: Keyring): Promise<void> {
  const [stored] = await db.query<{ proof: Buffer; former: Buffer | null; next: Buffer | null }>(sql`
    select master_key_proof as proof, former_keys as former, (select sealed from next_master_key) as next
    from vault_identity`);
  const current = stored && keyring.candidates.find((key) => proofOf(key).equals(stored.proof));
  if (!current) return;
  keyring.adopt(current, openFormerKeys(current, stored.former));
  if (stored.next) keyring.expect(decrypt(current, stored.next, NEXT_KEY));
}

/** Those that were the master key at that time or later. The minute allows for clocks that differ. */
export async function formerKeysSince(db: Queryable, keyring: Keyring, time: string): Promise<Buffer[]> {
  const earlier = await db.query(sql`
    select from vault_identity, unnest(rotated_at) replaced where replaced + interval '1 minute' < ${time}`);
  return keyring.former.slice(earlier.length);
}

/** Takes up a rotated master key or `JWT_SECRET` while the process runs. */
export function followSecrets(db: Database, secrets: Secrets, logger: Logger): Stoppable {
  async function follow(client: pg.Client, ended: AbortSignal): Promise<void> {
    const session: Queryable = { query: async ({ text, values }) => (await client.query(text, values)).rows };
    let changed = new AbortController();
    client.on('notification', () => changed.abort());
    ended.addEventListener('abort', () => changed.abort());
    await client.query(`listen ${SECRETS_CHANNEL}`);
    while (!ended.aborted) {
      changed = new AbortController();
      await secrets.reload();
      await readKeyring(session, secrets.keyring);
      const newest = secrets.keyring.candidates.at(-1) ?? secrets.keyring.current;
      await client.query('select pg_advisory_unlock_all()');
      await client.query('select pg_advisory_lock_shared(hashtext($1))', [lockOfKey(newest)]);
      await untilAborted(changed.signal);
    }
  }
  return keepRunning('following secrets', logger, (signal) => withConnectionUntil(db.url, signal, follow));
}
