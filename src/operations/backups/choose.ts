import { readdir, stat } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { MINUTE } from '../../platform/clock.ts';
import { unlessMissing } from '../../platform/disk/files.ts';
import { OperatorError } from '../../platform/errors.ts';
import { type CheckedBackup, checkArchive, manifestOf } from './archive-reader.ts';
import type { Manifest, ProgressOptions } from './format.ts';
import { firstInstanceOf, instanceOf, restoreFrom } from './lineage.ts';
import { MIRROR_NAME, MirrorFolder } from './mirror/folder.ts';
import { checkMirror } from './mirror/read.ts';

/** An archive or a mirror, by what it says of itself. */
export interface Backup {
  readonly kind: 'archive' | 'mirror';
  readonly path: string;
  readonly manifest: Manifest;
}

/** A copy that outlived its source by less than this ran beside it, as a drill does. */
const SAME_TIME_MS = 10 * MINUTE;

const timeOf = ({ manifest }: Backup): number => Date.parse(manifest.createdAt);

async function mirrorAt(path: string): Promise<Backup | undefined> {
  const index = await new MirrorFolder(path).readIndex();
  return index && { kind: 'mirror', path, manifest: index.manifest };
}

async function archiveAt(path: string): Promise<Backup | undefined> {
  const manifest = await manifestOf(path);
  return manifest && { kind: 'archive', path, manifest };
}

/** Newest first. `unreadable` are mirrors that have never been whole, or are damaged. */
export async function backupsIn(...folders: string[]): Promise<{ backups: Backup[]; unreadable: string[] }> {
  const backups: Backup[] = [];
  const unreadable: string[] = [];
  for (const folder of new Set(folders)) {
    for (const name of (await unlessMissing(readdir(folder))) ?? []) {
      const path = join(folder, name);
      const isMirror = MIRROR_NAME.test(name);
      if (!isMirror && !name.endsWith('.tar')) continue;
      const backup = await (isMirror ? mirrorAt(path) : archiveAt(path)).catch(() => undefined);
      if (backup) backups.push(backup);
      else if (isMirror) unreadable.push(path);
    }
  }
  return { backups: backups.sort((a, b) => timeOf(b) - timeOf(a)), unreadable };
}

/** Whether `other` has all of this backup's history. */
function isContinuedBy(backup: Backup, other: Backup): boolean {
  if (instanceOf(backup.manifest) === instanceOf(other.manifest)) return timeOf(other) > timeOf(backup);
  const restore = restoreFrom(backup.manifest, other.manifest);
  return restore !== undefined && Date.parse(restore.sourceTime) >= timeOf(backup);
}

/** Whether this is of a copy that was made while the instance of `other`, or its predecessor, went on. */
function isOfDrill(backup: Backup, other: Backup): boolean {
  return backup.manifest.restores.some(({ id, sourceId, restoredAt }) => {
    if (other.manifest.restores.some((restore) => restore.id === id)) return false;
    const sourceTime =
      instanceOf(other.manifest) === sourceId
        ? other.manifest.createdAt
        : other.manifest.restores.find((restore) => restore.sourceId === sourceId)?.sourceTime;
    return (
      sourceTime !== undefined &&
      sourceTime > restoredAt &&
      timeOf(backup) < Date.parse(sourceTime) + SAME_TIME_MS
    );
  });
}

/** The end of the one history that these backups hold. */
function latestOf(backups: readonly Backup[]): Backup | undefined {
  const ends = backups
    .filter((backup) => !backups.some((other) => isContinuedBy(backup, other)))
    .filter(
      (backup, index, all) =>
        all.findIndex((each) => instanceOf(each.manifest) === instanceOf(backup.manifest)) === index,
    );
  const candidates = ends.filter((backup) => !ends.some((other) => isOfDrill(backup, other)));
  if (candidates.length <= 1) return candidates[0];
  const list = candidates.map(({ path, manifest }) => `  ${path}, as of ${manifest.createdAt}`).join('\n');
  throw new OperatorError(
    `These backups hold different histories, and nothing was restored. Name one:\n${list}`,
  );
}

export interface Choice {
  /** The archive that was named, or the newest in the folder. */
  readonly archive?: Backup;
  readonly latest: Backup;
  readonly unreadable: readonly string[];
}

async function chooseForArchive(path: string, moreFolders: string[]): Promise<Choice> {
  const archive = await archiveAt(path);
  if (!archive) throw new OperatorError(`${path} is not a Kith backup, or its beginning is damaged.`);
  const { backups, unreadable } = await backupsIn(dirname(path), ...moreFolders);
  const later = backups.filter((other) => isContinuedBy(archive, other));
  const own = later.find(({ manifest }) => instanceOf(manifest) === instanceOf(archive.manifest));
  // Where histories part, the archive's own instance is the one that was asked for.
  const line = own ? [own, ...later.filter((other) => isContinuedBy(own, other))] : later;
  return { archive, latest: latestOf(line) ?? archive, unreadable };
}

/** `path` is an archive, a mirror or a folder of them. Later history is looked for there and in `moreFolders`. */
export async function chooseBackup(path: string, moreFolders: string[] = []): Promise<Choice> {
  if (!(await unlessMissing(stat(path)))?.isDirectory()) return chooseForArchive(path, moreFolders);
  const mirror = await mirrorAt(path);
  if (mirror) return { latest: mirror, unreadable: [] };
  const sites = new Set((await backupsIn(path)).backups.map(({ manifest }) => firstInstanceOf(manifest)));
  const { backups, unreadable } = await backupsIn(path, ...moreFolders);
  const related = backups.filter(({ manifest }) => sites.has(firstInstanceOf(manifest)));
  const latest = latestOf(related);
  if (!latest) throw new OperatorError(`There is no Kith backup in ${path}.`);
  const archive = related.find(
    (each) => each.kind === 'archive' && (each === latest || isContinuedBy(each, latest)),
  );
  return { archive, latest, unreadable };
}

export function checkBackup(
  { kind, path }: Backup,
  progressOptions?: ProgressOptions,
): Promise<CheckedBackup> {
  return kind === 'mirror' ? checkMirror(path, progressOptions) : checkArchive(path, progressOptions);
}
