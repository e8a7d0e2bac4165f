import { Readable } from 'node:stream';
import { text } from 'node:stream/consumers';
import { checkedIdentity, requireMasterKey } from '../../eventstore/identity.ts';
import { checkMediaStore } from '../../platform/blobs/binding.ts';
import { systemClock } from '../../platform/clock.ts';
import { Shutdown } from '../../platform/concurrency/background.ts';
import { StorageWatch } from '../../platform/disk/storage-watch.ts';
import { newId } from '../../platform/ids.ts';
import { createLogger } from '../../platform/logger.ts';
import { onlyRow, sql } from '../../platform/postgres/database.ts';
import { openRedis } from '../../platform/redis/client.ts';
import type { Settings } from '../../platform/settings.ts';
import { requireCheckpointsInLog } from '../../projections/engine/rewind.ts';
import type { Stores } from '../../stores.ts';
import { attempt, type Finding, problem, warning } from './findings.ts';

async function probeDatabase({ db }: Stores, { DATABASE_URL }: Settings): Promise<string> {
  const { version } = await onlyRow<{ version: string }>(
    db.adHoc,
    sql`select split_part(current_setting('server_version'), ' ', 1) as version`,
  );
  return `${DATABASE_URL ? '' : 'The embedded '}PostgreSQL ${version} answers.`;
}

async function probeLog({ store, db, vault }: Stores): Promise<string> {
  const identity = await checkedIdentity(store, db);
  if (!identity) return 'It is empty: Kith has not been started yet.';
  requireMasterKey(vault, identity);
  await requireCheckpointsInLog({ db, store });
  return `Its head is at position ${await store.head()}, and MASTER_KEY fits.`;
}

async function checkLog(stores: Stores): Promise<Finding[]> {
  const log = await attempt('event log', () => probeLog(stores));
  const hazards = log.verdict === 'ok' ? await stores.store.hazards() : [];
  return [log, ...hazards.map((hazard) => warning('event log', hazard))];
}

async function probeMedia({ db, blobs }: Stores): Promise<string> {
  await checkMediaStore(db, blobs);
  const key = `doctor-${newId()}`;
  await blobs.put(key, { stream: Readable.from([Buffer.from(key)]), size: key.length });
  try {
    const blob = await blobs.read(key);
    if (!blob || (await text(blob.stream)) !== key) throw new Error('A file did not read back as written.');
  } finally {
    await blobs.remove(key);
  }
  return 'A file can be written, read and removed.';
}

async function checkDisk({ DATA_DIR }: Settings): Promise<Finding[]> {
  const problems = await new StorageWatch(DATA_DIR, systemClock).problems();
  return problems.map((message) => problem('disk', `${message} Make room on it.`));
}

async function probeRedis({ secrets }: Stores, url: string): Promise<string> {
  const shutdown = new Shutdown();
  try {
    await openRedis(url, secrets.keyring.first, createLogger('silent'), shutdown);
    return 'Its keys and channels can be used.';
  } finally {
    await shutdown.stop();
  }
}

export async function checkStores(stores: Stores, settings: Settings): Promise<Finding[]> {
  const { REDIS_URL, S3_BUCKET } = settings;
  const mediaAdvice = S3_BUCKET ? 'Check the S3_ settings.' : 'Check the space and permissions in DATA_DIR.';
  const findings = await Promise.all([
    attempt('database', () => probeDatabase(stores, settings)),
    checkLog(stores),
    checkDisk(settings),
    attempt('media', () => probeMedia(stores), mediaAdvice),
    ...(REDIS_URL ? [attempt('redis', () => probeRedis(stores, REDIS_URL))] : []),
  ]);
  return findings.flat();
}
