import { mkdir, stat } from 'node:fs/promises';
import { resolve } from 'node:path';
import { checkedIdentity } from '../../../eventstore/identity.ts';
import { checkMediaStore } from '../../../platform/blobs/binding.ts';
import { type Clock, DAY, SECOND } from '../../../platform/clock.ts';
import { keepRunning, type Stoppable } from '../../../platform/concurrency/background.ts';
import { unlessMissing } from '../../../platform/disk/files.ts';
import { errorMessage, OperatorError } from '../../../platform/errors.ts';
import { newId } from '../../../platform/ids.ts';
import type { Logger } from '../../../platform/logger.ts';
import { whileLeading, withLock } from '../../../platform/postgres/connection.ts';
import { type Database, sql } from '../../../platform/postgres/database.ts';
import type { DurableData, Restore } from '../format.ts';
import { becomeNewInstance, instanceOf, isRestoreUnsettled, readRestores } from '../lineage.ts';
import { copiedTables } from '../tables.ts';
import { forgetChanges, mergeChanges, watchTables } from './changes.ts';
import { copyChanges } from './copy.ts';
import { MirrorFolder, type MirrorIndex } from './folder.ts';
import { type MirrorStatus, PROMISED_LAG_MS, readMirrorStatus } from './status.ts';

const UPDATE_EVERY_MS = 5 * SECOND;
const LAST_UPDATE_MS = 5 * SECOND;

/** One that was there and is gone may be a disk that is not mounted, and a new folder would hide that. */
export async function requireBackupFolder(db: Database, path: string): Promise<void> {
  if ((await unlessMissing(stat(path)))?.isDirectory()) return;
  const { folder, mirroredAt } = await readMirrorStatus(db);
  if (folder === path && mirroredAt)
    throw new OperatorError(`The folder in BACKUP_DIR, ${path}, is missing. Mount it, or make it anew.`);
  await mkdir(path, { recursive: true, mode: 0o700 }).catch((error: unknown) => {
    throw new OperatorError(
      `Could not make the folder for backups; check BACKUP_DIR. ${errorMessage(error)}`,
    );
  });
}

interface Opened {
  readonly folder: MirrorFolder;
  readonly found?: MirrorIndex;
  readonly base?: MirrorIndex;
}

/** A database that was copied or rolled back finds a later mirror under its own name, and leaves that alone. */
async function openOwn(
  db: Database,
  path: string,
  logId: string,
  status: MirrorStatus,
  now: Date,
): Promise<Opened> {
  const ownId = async (): Promise<string> => instanceOf({ logId, restores: await readRestores(db) });
  const folder = MirrorFolder.of(path, await ownId());
  const found = await folder.readIndex();
  if (!found) return { folder };
  if (found.token === status.token || found.token === status.pendingToken) {
    const isUsable = status.folder === path && !status.needsFullCopy && (await folder.hasPartsOf(found));
    return { folder, found, base: isUsable ? found : undefined };
  }
  const sourceTime = status.mirroredAt ?? new Date(0).toISOString();
  if (found.manifest.createdAt < sourceTime) return { folder, found };
  await becomeNewInstance(db, { now, sourceId: await ownId(), sourceTime, isSettled: true });
  return { folder: MirrorFolder.of(path, await ownId()) };
}

/** The mirror of an instance that has ended, and of which this one has everything, would keep what is erased from now on. */
async function removeSuperseded(path: string, restores: readonly Restore[], now: Date): Promise<void> {
  for (const { sourceId, sourceTime } of restores) {
    const folder = MirrorFolder.of(path, sourceId);
    const time = (await folder.readIndex())?.manifest.createdAt;
    if (time && time <= sourceTime && now.getTime() - Date.parse(time) > PROMISED_LAG_MS)
      await folder.remove();
  }
}

async function update(data: DurableData, path: string, now: Date, signal?: AbortSignal): Promise<void> {
  const { db, store } = data;
  const identity = await checkedIdentity(store, db);
  if (!identity || (await isRestoreUnsettled(db))) return;
  await requireBackupFolder(db, path);
  const { folder, found, base } = await openOwn(db, path, identity.logId, await readMirrorStatus(db), now);
  if (base && !(await store.holds(BigInt(base.head))))
    throw new OperatorError('The log is older than its mirror, which is left as it is.');
  await checkMediaStore(db, data.blobs);
  const tables = await copiedTables(db.adHoc);
  const token = newId();
  await db.query(sql`
    update mirror_status
    set folder = ${path}, token = ${found?.token}, pending_token = ${token}, needs_full_copy = ${!base}`);
  await watchTables(db, tables);
  await folder.create();

  const copied = await copyChanges({ data, folder, tables, base, now, signal }).catch(
    async (error: unknown) => {
      await folder.removeAllBut(found).catch(() => undefined);
      throw error;
    },
  );
  const index = { ...copied.index, token };
  await folder.commit(index);
  await folder.removeAllBut(index);
  for (const key of copied.goneMedia) await folder.media.remove(key);
  await forgetChanges(db.adHoc, copied.changes);
  await db.query(
    sql`update mirror_status set token = ${token}, mirrored_at = ${now}, failure = null, needs_full_copy = false`,
  );
  await removeSuperseded(path, index.manifest.restores, now);
}

/** Brings the mirror up to date with all that was answered before the call. A failure is also kept, for health. */
export function updateMirror(
  data: DurableData,
  backupFolder: string,
  clock: Clock,
  signal?: AbortSignal,
): Promise<void> {
  const { db } = data;
  return withLock(db.url, 'update the mirror', async () => {
    const now = clock.now();
    await db.query(sql`update mirror_status set tried_at = ${now}`);
    await mergeChanges(db.adHoc);
    await update(data, resolve(backupFolder), now, signal).catch(async (error: unknown) => {
      if (!signal?.aborted) await db.query(sql`update mirror_status set failure = ${errorMessage(error)}`);
      throw error;
    });
  });
}

/** One worker at a time keeps the mirror, and updates it once more as it stops. */
export function runMirror(data: DurableData, backupFolder: string, clock: Clock, logger: Logger): Stoppable {
  let lastFailure: string | undefined;
  async function attempt(signal: AbortSignal): Promise<void> {
    try {
      await updateMirror(data, backupFolder, clock, signal);
      if (lastFailure) logger.info('the mirror has caught up');
      lastFailure = undefined;
    } catch (error) {
      if (signal.aborted) return;
      if (!lastFailure) logger.warn({ err: error }, 'the mirror cannot be written, and will be caught up');
      lastFailure = errorMessage(error);
    }
  }
  return keepRunning('keeping the mirror', logger, (stopped) =>
    whileLeading(data.db.url, 'keep the mirror', stopped, async (signal) => {
      while (!signal.aborted) {
        await attempt(signal);
        await data.db.activity.pause(UPDATE_EVERY_MS, signal);
      }
      if (stopped.aborted) await attempt(AbortSignal.timeout(LAST_UPDATE_MS));
    }),
  );
}

/** Once no node has had `BACKUP_DIR` for a day, changes are no longer noted for it. */
export async function stopWatchingIfUnused(db: Database, now: Date): Promise<void> {
  await withLock(db.url, 'update the mirror', async () => {
    const { folder, triedAt } = await readMirrorStatus(db);
    if (!folder || !triedAt || now.getTime() - Date.parse(triedAt) < DAY) return;
    await db.query(sql`update mirror_status set folder = null`);
    await watchTables(db, []);
    await db.query(sql`delete from mirror_changes`);
  });
}
