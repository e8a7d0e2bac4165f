import { readdir, rm, stat } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { readIdentity } from '../../eventstore/identity.ts';
import { DAY } from '../../platform/clock.ts';
import type { Queryable } from '../../platform/postgres/database.ts';
import { manifestOf } from './archive-reader.ts';
import { type Backup, backupsIn } from './choose.ts';
import type { Manifest } from './format.ts';
import { instanceOf, readRestores, restoreFrom } from './lineage.ts';

/** No other file in the folder is ever listed, served or deleted. */
export const ARCHIVE_NAME = /^kith-(\d{4}-\d\d-\d\dT\d\d)-(\d\d)-(\d\d)-(\d{3})Z\.tar$/;
const DRAFT_SUFFIX = /\.\w+\.partial$/;

async function ownLineage(db: Queryable): Promise<Pick<Manifest, 'logId' | 'restores'>> {
  return { logId: (await readIdentity(db))?.logId ?? '', restores: await readRestores(db) };
}

const isScheduled = ({ path }: Backup): boolean => ARCHIVE_NAME.test(basename(path));

/** What this instance has written to the folder, newest first. */
async function ownBackups(db: Queryable, folder: string): Promise<Backup[]> {
  const ownId = instanceOf(await ownLineage(db));
  return (await backupsIn(folder)).backups.filter(({ manifest }) => instanceOf(manifest) === ownId);
}

export async function ownArchives(db: Queryable, folder: string): Promise<Backup[]> {
  return (await ownBackups(db, folder)).filter(isScheduled);
}

/** Clears what a killed backup has left. Another instance may be writing its own just now. */
export async function removeDrafts(db: Queryable, folder: string): Promise<void> {
  const ownId = instanceOf(await ownLineage(db));
  for (const name of await readdir(folder)) {
    if (!DRAFT_SUFFIX.test(name) || !ARCHIVE_NAME.test(name.replace(DRAFT_SUFFIX, ''))) continue;
    const path = join(folder, name);
    const manifest = await manifestOf(path).catch(() => undefined);
    const isAbandoned = await stat(path).then(
      ({ mtimeMs }) => Date.now() - mtimeMs > DAY,
      () => false,
    );
    if (isAbandoned || (manifest && instanceOf(manifest) === ownId)) await rm(path, { force: true });
  }
}

/**
 * Removes this instance's oldest archives. Those of an instance that it was restored from hold erased data too.
 * They go once it has a full set of its own and as many days behind it, if that instance has left no mirror and
 * has written nothing since.
 */
export async function pruneArchives(
  db: Queryable,
  folder: string,
  { newest, kept }: { newest: string; kept: number },
): Promise<void> {
  const lineage = await ownLineage(db);
  const { backups } = await backupsIn(folder);
  const own = await ownArchives(db, folder);
  const now = Date.parse(own[0]?.manifest.createdAt ?? '');
  function isOutlived({ manifest }: Backup): boolean {
    const restoredAt = restoreFrom(manifest, lineage)?.restoredAt;
    if (!restoredAt || own.length < kept || now - Date.parse(restoredAt) < kept * DAY) return false;
    return backups
      .filter((other) => instanceOf(other.manifest) === instanceOf(manifest))
      .every((other) => other.kind === 'archive' && other.manifest.createdAt < restoredAt);
  }
  const surplus = own.filter(({ path }) => basename(path) !== newest).slice(kept - 1);
  for (const { path } of [...surplus, ...backups.filter(isScheduled).filter(isOutlived)])
    await rm(path, { force: true });
}
