import * as Log from '../../domain/log.ts';
import { sql } from '../../platform/database.ts';
import { OperatorError } from '../../platform/errors.ts';
import { derivedId, newId } from '../../platform/ids.ts';
import { encode } from '../codec.ts';
import { type EventStore, NO_STREAM } from '../store.ts';
import type { Vault } from './vault.ts';

interface Identity {
  readonly log_id: string;
  readonly master_key_proof: Buffer;
  readonly log_is_marked: boolean;
}

export const masterKeyProof = (vault: Pick<Vault, 'digest'>): Buffer =>
  vault.digest('proof of the master key');

const mismatch = (): OperatorError =>
  new OperatorError(
    'The event log and the vault in Postgres do not belong together. Check EVENTSTORE_URL and DATABASE_URL. ' +
      'To move to another store, use "kith backup" and "kith restore".',
  );

/** Ties a new log to a new vault, and refuses a log, vault and master key that do not belong together. */
export async function bindLogToVault(store: EventStore, vault: Vault, now: Date): Promise<void> {
  const marker = await store.lastOfStream(Log.STREAM);
  if (!marker) {
    await vault.db.query(sql`
      insert into vault_identity (log_id, master_key_proof) values (${newId()}, ${masterKeyProof(vault)})
      on conflict do nothing`);
  }
  const [identity] = await vault.db.query<Identity>(sql`select * from vault_identity`);
  if (!identity || (marker ? marker.data.logId !== identity.log_id : identity.log_is_marked))
    throw mismatch();
  if (!identity.master_key_proof.equals(masterKeyProof(vault))) {
    throw new OperatorError('MASTER_KEY is not the key that this data was written with.');
  }
  if (identity.log_is_marked) return;

  const id = derivedId(identity.log_id, 'start');
  const stamp = { id, time: now, origin: { commandId: id } };
  const started = await encode({ type: 'LogStarted', data: { logId: identity.log_id } }, stamp, vault.keys);
  await store.append(Log.STREAM, NO_STREAM, [started]);
  await vault.db.query(sql`update vault_identity set log_is_marked = true`);
}
