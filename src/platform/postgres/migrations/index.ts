import knex, { type Knex } from 'knex';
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

export async function migrate(url: string): Promise<void> {
  const { connectionString, options, ssl } = connectionConfig(url);
  const db = knex({
    client: 'pg',
    connection: { connectionString, options, ssl } as Knex.PgConnectionConfig,
  });
  try {
    await db.schema.createSchemaIfNotExists(DURABLE_SCHEMA);
    await db.migrate.latest({ migrationSource, schemaName: DURABLE_SCHEMA, tableName: 'migrations' });
  } finally {
    await db.destroy();
  }
}
