import { setTimeout as sleep } from 'node:timers/promises';
import type pg from 'pg';
import { SECOND } from '../platform/clock.ts';
import { decrypt, encrypt } from '../platform/crypto/cipher.ts';
import { proofOf, sealFormerKeys } from '../platform/crypto/keyring.ts';
import { errorCode, OperatorError } from '../platform/errors.ts';
import { withConnectionUntil } from '../platform/postgres/connection.ts';
import { withErasurePaused } from './erasure.ts';
import { digestAgain, lockOfKey, NEXT_KEY, readKeyring, SECRETS_CHANNEL } from './master-key.ts';
import type { Vault } from './vault.ts';

interface RotatedColumn {
  readonly table: string;
  readonly column: string;
  readonly rows: string;
  /** What a row's value is bound to. */
  readonly context: string;
  convert(value: Buffer, context: string, keys: { from: Buffer; to: Buffer }): Buffer;
}

/** All that is stored through `master-key.ts`. Whatever else the vault holds is under a member's key. */
const ROTATED_COLUMNS: readonly RotatedColumn[] = [
  {
    table: 'vault_keys',
    column: 'wrapped',
    rows: 'id = owner_id and wrapped is not null',
    context: 'id',
    convert: (wrapped, id, { from, to }) => encrypt(to, decrypt(from, wrapped, id), id),
  },
  {
    table: 'vault_claims',
    column: 'digest',
    rows: 'true',
    context: 'kind',
    convert: (digest, _kind, { to }) => digestAgain(digest, to),
  },
];

const ROWS_AT_ONCE = 5000;
const LOCK_TIMEOUT = '55P03';
/** For statements that were made before their process knew the next key. One that takes longer fails, harmlessly. */
const GRACE_MS = SECOND / 2;

/** Returns once every running process knows the next key. */
async function handOver(client: pg.Client, from: Buffer, to: Buffer, signal: AbortSignal): Promise<void> {
  await client.query(
    'with cleared as (delete from next_master_key) insert into next_master_key values ($1)',
    [encrypt(from, to, NEXT_KEY)],
  );
  await client.query(`notify ${SECRETS_CHANNEL}`);
  await client.query(`set lock_timeout = '30s'`);
  await client.query('select pg_advisory_xact_lock(hashtext($1))', [lockOfKey(from)]).catch((error) => {
    if (errorCode(error) !== LOCK_TIMEOUT) throw error;
    throw new OperatorError('A process of Kith has not taken up the new key. Stop it, and run this again.');
  });
  await sleep(GRACE_MS, undefined, { signal });
}

/** Gives way before the database would suspect a deadlock and fail a member's request. */
async function beginWithTablesLocked(client: pg.Client, signal: AbortSignal): Promise<void> {
  const tables = ROTATED_COLUMNS.map(({ table }) => table).join(', ');
  for (;;) {
    signal.throwIfAborted();
    try {
      await client.query(`begin; set local lock_timeout = '300ms'; lock table ${tables} in exclusive mode`);
      return;
    } catch (error) {
      if (errorCode(error) !== LOCK_TIMEOUT) throw error;
      await client.query('rollback');
    }
  }
}

async function convertColumn(
  client: pg.Client,
  { table, column, rows, context, convert }: RotatedColumn,
  keys: { from: Buffer; to: Buffer },
  signal: AbortSignal,
): Promise<void> {
  await client.query(`
    declare rotated no scroll cursor for
    select ctid::text as place, ${column} as value, ${context}::text as context from ${table} where ${rows}`);
  for (;;) {
    signal.throwIfAborted();
    const batch = await client.query<{ place: string; value: Buffer; context: string }>(
      `fetch ${ROWS_AT_ONCE} from rotated`,
    );
    if (batch.rows.length === 0) break;
    await client.query(
      `update ${table} set ${column} = converted.value
      from unnest($1::tid[], $2::bytea[]) converted (place, value) where ${table}.ctid = converted.place`,
      [batch.rows.map(({ place }) => place), batch.rows.map((row) => convert(row.value, row.context, keys))],
    );
  }
  await client.query('close rotated');
}

/** One transaction, so a crash leaves the vault wholly under one key or the other. A backup finishes first. */
export function rotateMasterKey({ db, keyring }: Vault, to: Buffer, signal: AbortSignal): Promise<void> {
  return withErasurePaused(db, async () => {
    await readKeyring(db, keyring);
    const { current: from, former } = keyring;
    if (from.equals(to)) return;
    if (former.some((key) => key.equals(to)))
      throw new OperatorError('The new key has been the master key before. Choose another.');
    await withConnectionUntil(db.url, signal, async (client) => {
      await handOver(client, from, to, signal);
      await beginWithTablesLocked(client, signal);
      for (const column of ROTATED_COLUMNS) await convertColumn(client, column, { from, to }, signal);
      await client.query(
        `update vault_identity
        set master_key_proof = $1, former_keys = $2, rotated_at = rotated_at || clock_timestamp()`,
        [proofOf(to), sealFormerKeys(to, [...former, from])],
      );
      await client.query(
        `set local lock_timeout = 0; delete from next_master_key; notify ${SECRETS_CHANNEL}; commit`,
      );
    });
    keyring.adopt(to, [...former, from]);
  });
}
