import { join } from 'node:path';
import { PostgresEventStore } from './eventstore/postgres.ts';
import type { EventStore } from './eventstore/store.ts';
import { watchBlobs } from './operations/backups/mirror/changes.ts';
import { openBlobStore } from './platform/blobs/index.ts';
import type { S3Options } from './platform/blobs/s3.ts';
import type { BlobStore } from './platform/blobs/store.ts';
import type { Shutdown } from './platform/concurrency/background.ts';
import { loadSecrets, requireSharedSecrets, type Secrets } from './platform/crypto/secrets.ts';
import { errorCode, errorMessage, isOutage, OperatorError } from './platform/errors.ts';
import type { Logger } from './platform/logger.ts';
import { reachDatabase } from './platform/postgres/access.ts';
import { withLock } from './platform/postgres/connection.ts';
import { Database } from './platform/postgres/database.ts';
import { useEmbeddedPostgres } from './platform/postgres/embedded/index.ts';
import { migrate } from './platform/postgres/migrations/index.ts';
import { Wakeups } from './platform/postgres/wakeups.ts';
import { migrateQueue } from './platform/queue/queue.ts';
import type { Settings } from './platform/settings.ts';
import { followSecrets, readKeyring } from './vault/master-key.ts';
import { openVault, type Vault } from './vault/vault.ts';

export interface Stores {
  readonly db: Database;
  readonly store: EventStore;
  readonly vault: Vault;
  readonly blobs: BlobStore;
  readonly wakeups: Wakeups;
  readonly secrets: Secrets;
}

const INSUFFICIENT_PRIVILEGE = '42501';

async function migrateAll(url: string, logger: Logger): Promise<void> {
  try {
    await withLock(url, 'migrate', async () => {
      await migrate(url);
      await migrateQueue(url, logger);
    });
  } catch (error) {
    if (errorCode(error) === INSUFFICIENT_PRIVILEGE) {
      const refusal = errorMessage(error).split(' - ').at(-1);
      throw new OperatorError(`The role in DATABASE_URL must own Kith's schemas and tables: ${refusal}.`);
    }
    if (!isOutage(error)) throw error;
    throw new OperatorError(`Could not connect to the database; check DATABASE_URL. ${errorMessage(error)}`);
  }
}

async function openEventStoreDb(url: string, logger: Logger): Promise<EventStore> {
  // Its client takes long to load and much memory, so it is loaded only when chosen.
  const { EventStoreDbStore } = await import('./eventstore/eventstoredb/index.ts');
  return new EventStoreDbStore(url, logger);
}

function s3Options(settings: Settings): S3Options | undefined {
  const {
    S3_BUCKET: bucket,
    S3_ACCESS_KEY_ID: accessKeyId,
    S3_SECRET_ACCESS_KEY: secretAccessKey,
    S3_ENDPOINT: endpoint,
  } = settings;
  if (!bucket && !accessKeyId && !secretAccessKey && !endpoint) return undefined;
  if (!bucket || !accessKeyId || !secretAccessKey) {
    throw new OperatorError(
      'To keep media in S3, set all of S3_BUCKET, S3_ACCESS_KEY_ID and S3_SECRET_ACCESS_KEY.',
    );
  }
  const forcePathStyle = settings.S3_FORCE_PATH_STYLE ?? endpoint !== undefined;
  return { bucket, accessKeyId, secretAccessKey, endpoint, region: settings.S3_REGION, forcePathStyle };
}

/** Connects to everything durable, with its tables migrated. It neither reads nor writes the log. */
export async function openStores(settings: Settings, logger: Logger, shutdown: Shutdown): Promise<Stores> {
  requireSharedSecrets(settings);
  const url = settings.DATABASE_URL
    ? await reachDatabase(settings.DATABASE_URL)
    : shutdown.add(await useEmbeddedPostgres(settings, logger)).url;
  await migrateAll(url, logger);
  const secrets = await loadSecrets(settings);
  const db = shutdown.add(new Database(url, settings.DATABASE_POOL_SIZE, logger));
  await readKeyring(db, secrets.keyring);
  shutdown.add(followSecrets(db, secrets, logger));
  const wakeups = shutdown.add(new Wakeups(db, logger));
  const { EVENTSTORE_URL } = settings;
  const store = EVENTSTORE_URL
    ? await openEventStoreDb(EVENTSTORE_URL, logger)
    : new PostgresEventStore(db, wakeups);
  const blobs = shutdown.add(
    await openBlobStore({ folder: join(settings.DATA_DIR, 'media'), s3: s3Options(settings) }),
  );
  return {
    db,
    blobs: watchBlobs(blobs, db),
    store: shutdown.add(store),
    vault: openVault(db, secrets.keyring),
    wakeups,
    secrets,
  };
}
