import { randomBytes } from 'node:crypto';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import { settleRestore } from '../../src/cli/catch-up.ts';
import { readIdentity } from '../../src/eventstore/identity.ts';
import { backUp } from '../../src/operations/backups/backup.ts';
import { checkBackup, chooseBackup } from '../../src/operations/backups/choose.ts';
import { instanceOf, readRestores } from '../../src/operations/backups/lineage.ts';
import { MirrorFolder } from '../../src/operations/backups/mirror/folder.ts';
import { updateMirror } from '../../src/operations/backups/mirror/update.ts';
import { restore } from '../../src/operations/backups/restore.ts';
import { Shutdown } from '../../src/platform/concurrency/background.ts';
import { readSettings } from '../../src/platform/settings.ts';
import { openStores } from '../../src/stores.ts';
import { scratchFolder, silentLogger } from '../support/postgres.ts';
import { TestService, useService } from '../support/service.ts';

export const MASTER_KEY = randomBytes(32).toString('base64');

export const newPath = async () => join(await scratchFolder(), 'kith.tar');

export async function backupOf(kith) {
  return (await backUp(kith.services, await newPath(), { now: new Date() })).path;
}

/** The whole log, without the positions that differ between stores. */
export const logOf = async (store) =>
  (await store.readAll(0n, 100_000)).map(({ position: _, ...record }) => record);

/** A service to back up, and a maker of targets: services that have never been started, and go after each test. */
export function useSource({ eventStoreDb, env = async () => ({}) }) {
  const kith = useService(async () => ({ MASTER_KEY, ...(await env()) }), { eventStoreDb });
  const targets = [];
  afterEach(async () => {
    for (const target of targets.splice(0)) await target.destroy();
  });

  async function newTarget({ eventStoreDb = false, ...env } = {}) {
    const target = new TestService();
    targets.push(target);
    await target.prepare({ MASTER_KEY, ...env }, { eventStoreDb });
    return target;
  }

  const putFile = (key, bytes) =>
    kith.services.blobs.put(key, { size: bytes.length, stream: Readable.from([bytes]) });

  return { kith, newTarget, putFile };
}

export async function withStoresOf({ env }, work) {
  const shutdown = new Shutdown();
  try {
    return await work(await openStores(readSettings(env), silentLogger, shutdown));
  } finally {
    await shutdown.stop();
  }
}

export const restoreInto = (target, path, progressOptions) =>
  withStoresOf(target, async (stores) =>
    restore(stores, await checkBackup((await chooseBackup(path)).latest), progressOptions),
  );

export const settle = (target) =>
  withStoresOf(target, ({ db }) =>
    settleRestore(
      db,
      { settings: readSettings(target.env), logger: silentLogger },
      new AbortController().signal,
    ),
  );

/** What a worker does every few seconds. */
export async function mirror(kith, { settles = true } = {}) {
  if (settles) await kith.settled();
  await updateMirror(kith.services, kith.env.BACKUP_DIR, kith.clock);
}

export async function mirrorOf({ services: { db }, env }) {
  const { logId } = await readIdentity(db);
  return MirrorFolder.of(env.BACKUP_DIR, instanceOf({ logId, restores: await readRestores(db) })).path;
}
