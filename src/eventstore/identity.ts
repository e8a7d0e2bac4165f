import { derivedId } from '../domain/ids.ts';
import * as Log from '../domain/log.ts';
import { keyId, proofOf } from '../platform/crypto/keyring.ts';
import { OperatorError } from '../platform/errors.ts';
import { newId } from '../platform/ids.ts';
import { onlyRow, type Queryable, sql } from '../platform/postgres/database.ts';
import type { Vault } from '../vault/vault.ts';
import { encode } from './codec.ts';
import { type EventStore, NO_STREAM, type ReadableLog, type StoredRecord } from './store.ts';

/** Which log a vault holds the keys of, and under which master key. */
export interface Identity {
  readonly logId: string;
  readonly masterKeyProof: Buffer;
  readonly logIsMarked: boolean;
}

export const masterKeyProof = ({ keyring }: Pick<Vault, 'keyring'>): Buffer => proofOf(keyring.current);

const mismatch = (): OperatorError =>
  new OperatorError(
    'The event log and the vault in Postgres do not belong together. Check EVENTSTORE_URL and DATABASE_URL. ' +
      'To move to another store, use "kith backup" and "kith restore".',
  );

export async function readIdentity(db: Queryable): Promise<Identity | undefined> {
  const [identity] = await db.query<Identity>(sql`
    select log_id as "logId", master_key_proof as "masterKeyProof", log_is_marked as "logIsMarked"
    from vault_identity`);
  return identity;
}

/** The checksum of the archive whose restore has begun and not ended. Its table exists only for that long. */
export async function unfinishedRestore(db: Queryable): Promise<string | undefined> {
  const { exists } = await onlyRow<{ exists: boolean }>(
    db,
    sql`select to_regclass('unfinished_restore') is not null as exists`,
  );
  if (!exists) return undefined;
  return (await onlyRow<{ checksum: string }>(db, sql`select checksum from unfinished_restore`)).checksum;
}

async function requireWhole(db: Queryable): Promise<void> {
  if (!(await unfinishedRestore(db))) return;
  throw new OperatorError(
    'A restore into this database has not finished, so the data is incomplete. ' +
      'Unless it is still running, run "kith restore" again with the same archive: it goes on where it stopped.',
  );
}

function requirePair(marker: StoredRecord | undefined, identity: Identity | undefined): void {
  const belongTogether = marker ? marker.data.logId === identity?.logId : !identity?.logIsMarked;
  if (!belongTogether) throw mismatch();
}

export function requireMasterKey(vault: Vault, identity: Identity): void {
  if (identity.masterKeyProof.equals(masterKeyProof(vault))) return;
  throw new OperatorError(
    `MASTER_KEY is not the key that this data was written with: that is ${keyId(identity.masterKeyProof)}, and this is ${keyId(masterKeyProof(vault))}. ` +
      'Set it to that key, or put that key in the file secrets/MASTER_KEY in DATA_DIR.',
  );
}

/** For those who only read: refuses a log and a vault that do not belong together. Gives nothing before the first start. */
export async function checkedIdentity(store: ReadableLog, db: Queryable): Promise<Identity | undefined> {
  await requireWhole(db);
  const marker = await store.lastOfStream(Log.STREAM);
  const identity = await readIdentity(db);
  requirePair(marker, identity);
  return identity;
}

/** Ties a new log to a new vault, and refuses a log, vault and master key that do not belong together. */
export async function bindLogToVault(store: EventStore, vault: Vault, now: Date): Promise<void> {
  let identity = await checkedIdentity(store, vault.db);
  if (!identity) {
    identity = { logId: newId(), masterKeyProof: masterKeyProof(vault), logIsMarked: false };
    await vault.db.query(sql`
      insert into vault_identity (log_id, master_key_proof) values (${identity.logId}, ${identity.masterKeyProof})`);
  }
  requireMasterKey(vault, identity);
  if (identity.logIsMarked) return;

  const id = derivedId(identity.logId, 'start');
  const stamp = { id, time: now, origin: { commandId: id } };
  const started = await encode({ type: 'LogStarted', data: { logId: identity.logId } }, stamp, vault.keys);
  await store.append(Log.STREAM, NO_STREAM, [started]);
  await vault.db.query(sql`update vault_identity set log_is_marked = true`);
}
