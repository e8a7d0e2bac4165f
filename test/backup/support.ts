import { randomBytes } from 'node:crypto';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import { checkArchive } from '../../src/backup/archive-reader.ts';
import { backUp } from '../../src/backup/backup.ts';
import { restore } from '../../src/backup/restore.ts';
import { Shutdown } from '../../src/platform/background.ts';
import { readSettings } from '../../src/platform/settings.ts';
import { openStores } from '../../src/stores.ts';
import { startEventStoreDb } from '../support/eventstoredb/index.ts';
import { newDatabase, scratchFolder, silentLogger } from '../support/postgres.ts';
import { TestService } from '../support/service.ts';

export const MASTER_KEY = randomBytes(32).toString('base64');

export const newPath = async () => join(await scratchFolder(), 'kith.tar');

export async function backupOf(kith, oversight = {}) {
  return (await backUp(kith.services, await newPath(), { now: new Date(), ...oversight })).path;
}

export const putFile = (blobs, key, bytes) =>
  blobs.put(key, { size: bytes.length, stream: Readable.from([bytes]) });

/** The whole log, without the positions that differ between stores. */
export const logOf = async (store) =>
  (await store.readAll(0n, 100_000)).map(({ position: _, ...record }) => record);

/** Gives a maker of services that have never been started, and stops them after each test. */
export function useTargets(source) {
  const made = [];
  afterEach(async () => {
    for (const target of made.splice(0)) await (target.kith ? target.destroy() : target.eventStoreDb?.stop());
  });
  return async ({ eventStoreDb = false, ...env } = {}) => {
    const target = new TestService();
    made.push(target);
    if (eventStoreDb) target.eventStoreDb = await startEventStoreDb();
    const stores = {
      DATA_DIR: await scratchFolder(),
      DATABASE_URL: await newDatabase(),
      EVENTSTORE_URL: target.eventStoreDb?.url,
    };
    target.env = { ...source.env, PORT: '0', ...stores, ...env };
    return target;
  };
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
