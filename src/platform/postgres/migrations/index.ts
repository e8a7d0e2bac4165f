import knex, { type Knex } from 'knex';
import { OperatorError } from '../../errors.ts';
import { connectionConfig, DURABLE_SCHEMA } from '../database.ts';
import { accounts } from './accounts.ts';
import { exportCursors } from './export-cursors.ts';
import { formerKeys } from './former-keys.ts';
import { idTokens } from './id-tokens.ts';
import { jobs } from './jobs.ts';
import { log } from './log.ts';
import { mediaStore } from './media-store.ts';
import { mirror } from './mirror.ts';
import { push } from './push.ts';
import { retries } from './retries.ts';
import { rotation } from './rotation.ts';
import { vault } from './vault.ts';

/** The durable tables. Add to the end; a released migration never changes. */
const migrations: Readonly<Record<string, string>> = {
  '001-log': log,
  '002-vault': vault,
  '003-jobs': jobs,
  '004-push': push,
  '005-accounts': accounts,
  '006-retries': retries,
  '007-id-tokens': idTokens,
  '008-media-store': mediaStore,
  '009-rotation': rotation,
  '010-mirror': mirror,
  '011-export-cursors': exportCursors,
  '012-former-keys': formerKeys,
};

const migrationSource: Knex.MigrationSource<string> = {
  getMigrations: async () => Object.keys(migrations),
  getMigrationName: (name) => name,
  getMigration: async (name) => ({
    up: (db: Knex) => db.raw(`set local search_path to ${DURABLE_SCHEMA}, public; ${migrations[name]}`),
    down: () => Promise.reject(new Error('Migrations only go forward. Restore a backup instead.')),
  }),
};

/** Locks that a running node holds, in every release. */
const NODE_LOCKS = ['serving', 'project core', 'react notifications'];

/** A node that runs with migrations still to be made is of an older release, which they would break. */
async function requireNoNode(db: Knex): Promise<void> {
  const { rows } = await db.raw(
    'select from unnest(?::text[]) name where not pg_try_advisory_xact_lock(hashtext(name))',
    [NODE_LOCKS],
  );
  if (rows.length === 0) return;
  throw new OperatorError(
    'An older release of Kith is running on this database. Back up with that release and stop all its nodes, ' +
      'before you run any command of this one.',
  );
}

export async function migrate(url: string): Promise<void> {
  const { connectionString, options, ssl } = connectionConfig(url);
  const db = knex({
    client: 'pg',
    connection: { connectionString, options, ssl } as Knex.PgConnectionConfig,
  });
  try {
    await db.schema.createSchemaIfNotExists(DURABLE_SCHEMA);
    const config = { migrationSource, schemaName: DURABLE_SCHEMA, tableName: 'migrations' };
    const [, pending] = await db.migrate.list(config);
    if (pending.length === 0) return;
    await requireNoNode(db);
    await db.migrate.latest(config);
  } finally {
    await db.destroy();
  }
}
