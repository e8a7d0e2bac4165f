import { eventSchemas } from '../../domain/events.ts';
import * as Log from '../../domain/log.ts';
import type { Schemas } from '../../eventstore/codec.ts';
import { masterKeyProof, readIdentity, unfinishedRestore } from '../../eventstore/identity.ts';
import { START } from '../../eventstore/store.ts';
import { OperatorError } from '../../platform/errors.ts';
import { withConnection } from '../../platform/postgres/connection.ts';
import { type Database, onlyRow, sql } from '../../platform/postgres/database.ts';
import { SITE_KEY_ID } from '../../vault/site-key.ts';
import type { CheckedBackup } from './archive-reader.ts';
import type { DurableData } from './format.ts';
import { appliedMigrations, schemaMismatch, type Table } from './tables.ts';

export class WrongMasterKey extends OperatorError {
  constructor() {
    super('MASTER_KEY is not the key that the backed-up data was written with, and nothing was restored.');
  }
}

/** Projectors, workers and restores all hold exclusive advisory locks for as long as they run. */
export function whileAlone<Result>(db: Database, work: () => Promise<Result>): Promise<Result> {
  return withConnection(db.url, async (client) => {
    await client.query(`select pg_try_advisory_lock(hashtext('restore'))`);
    const others = await client.query(`
      select from pg_locks
      where locktype = 'advisory' and mode = 'ExclusiveLock' and pid <> pg_backend_pid()
        and database = (select oid from pg_database where datname = current_database())`);
    if (others.rows.length === 0) return work();
    throw new OperatorError(
      'Kith is running on this database, and nothing was restored. A restore needs an empty target that nothing else uses.',
    );
  });
}

/** What a restore would destroy or mix with. A service that was started and never used has none of it. */
async function contents({ db, store, blobs }: DurableData): Promise<string | undefined> {
  const records = await store.readAll(START, 2);
  if (records.some(({ stream }) => stream !== Log.STREAM)) return 'its log holds events';
  const [marker] = records;
  if (marker && marker.data.logId !== (await readIdentity(db))?.logId) {
    return 'its log belongs to another database';
  }
  const { isUsed } = await onlyRow<{ isUsed: boolean }>(
    db,
    sql`select exists(select from vault_keys where id <> ${SITE_KEY_ID})
      or exists(select from events where position > 1) as "isUsed"`,
  );
  if (isUsed) return "its database holds members' keys or another log";
  for await (const _ of blobs.list()) return 'its media store holds files';
}

async function requireEmptyOrBegun(data: DurableData, { checksum }: CheckedBackup): Promise<void> {
  const begun = await unfinishedRestore(data.db);
  if (begun === checksum) return;
  const reason = begun ? 'the restore of another archive was begun in it' : await contents(data);
  if (!reason) return;
  throw new OperatorError(
    `The target is not empty: ${reason}. Nothing was restored. ` +
      'Point DATA_DIR, and DATABASE_URL, EVENTSTORE_URL and S3_BUCKET if they are set, at new and empty ones.',
  );
}

async function unknownToThisRelease(db: Database, { manifest, summary }: CheckedBackup): Promise<string[]> {
  const applied = await appliedMigrations(db);
  const schemas: Schemas = eventSchemas;
  const migrations = manifest.migrations.filter((name) => !applied.includes(name));
  const events = Object.entries(summary.eventVersions).filter(
    ([type, version]) => version > (schemas[type]?.version ?? 0),
  );
  return [
    ...migrations.map((name) => `the migration ${name}`),
    ...events.map(([type, version]) => `version ${version} of the event ${type}`),
  ];
}

/** Changes nothing. */
export async function requireFitTarget(
  data: DurableData,
  archive: CheckedBackup,
  tables: Table[],
): Promise<void> {
  const { manifest } = archive;
  await requireEmptyOrBegun(data, archive);
  if (manifest.masterKeyProof !== masterKeyProof(data.vault).toString('hex')) throw new WrongMasterKey();

  const unknown = await unknownToThisRelease(data.db, archive);
  if (unknown.length > 0) {
    throw new OperatorError(`A later release made this backup: it has ${unknown.join(', ')}. Upgrade Kith.`);
  }
  const reason = schemaMismatch(manifest.tables, tables);
  if (reason) {
    throw new OperatorError(
      `The backup does not fit this release's tables: ${reason}. Restore it with the release that made it, then upgrade.`,
    );
  }
}
