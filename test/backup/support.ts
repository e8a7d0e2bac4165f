import { randomBytes } from 'node:crypto';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import { checkArchive } from '../../src/backup/archive-reader.ts';
import { backUp } from '../../src/backup/backup.ts';
import { restore } from '../../src/backup/restore.ts';
import { Shutdown } from '../../src/platform/background.ts';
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
export function useSource({ eventStoreDb }) {
  const kith = useService({ MASTER_KEY }, { eventStoreDb });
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

export const restoreInto = (target, path, oversight) =>
  withStoresOf(target, async (stores) => restore(stores, await checkArchive(path), oversight));
