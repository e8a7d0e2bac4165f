import { type FileHandle, open, readdir, rm, stat } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { notFound } from '../../domain/refusal.ts';
import { backUp } from '../../operations/backups/backup.ts';
import { requireBackupFolder, stopWatchingIfUnused } from '../../operations/backups/mirror/update.ts';
import {
  ARCHIVE_NAME,
  ownArchives,
  pruneArchives,
  removeDrafts,
} from '../../operations/backups/retention.ts';
import { HOUR } from '../../platform/clock.ts';
import { unlessMissing } from '../../platform/disk/files.ts';
import type { Settings } from '../../platform/settings.ts';
import type { AnyCommand } from '../engine/command.ts';
import { recordAct } from './acts.ts';
import { type Run, requestRun, type Task } from './upkeep.ts';

export interface BackupFile {
  readonly name: string;
  readonly bytes: number;
  readonly createdAt: string;
}

const nameAt = (time: Date): string => `kith-${time.toISOString().replace(/[:.]/g, '-')}.tar`;
const timeOf = (name: string): string => name.replace(ARCHIVE_NAME, '$1:$2:$3.$4Z');
export const folderOf = ({ BACKUP_DIR, DATA_DIR }: Settings): string =>
  resolve(BACKUP_DIR ?? join(DATA_DIR, 'backups'));

export const hoursBetweenBackups = ({ BACKUP_EVERY_HOURS, BACKUP_DIR }: Settings): number =>
  BACKUP_EVERY_HOURS ?? (BACKUP_DIR ? 24 : 0);

/** Newest first. */
export async function listBackups(settings: Settings): Promise<BackupFile[]> {
  const folder = folderOf(settings);
  const names = (await unlessMissing(readdir(folder)))?.filter((name) => ARCHIVE_NAME.test(name)) ?? [];
  const files = names
    .sort()
    .reverse()
    .map(async (name) => {
      const facts = await unlessMissing(stat(join(folder, name)));
      return facts?.isFile() ? [{ name, bytes: facts.size, createdAt: timeOf(name) }] : [];
    });
  return (await Promise.all(files)).flat();
}

async function requireBackup(settings: Settings, wanted: string): Promise<BackupFile & { path: string }> {
  const file = (await listBackups(settings)).find(({ name }) => name.toLowerCase() === wanted.toLowerCase());
  if (!file) throw notFound('Backup');
  return { ...file, path: join(folderOf(settings), file.name) };
}

/** Recorded before a byte is given out. */
export async function openBackup(
  command: AnyCommand,
  name: string,
): Promise<BackupFile & { handle: FileHandle }> {
  const file = await requireBackup(command.services.settings, name);
  await recordAct(command, { type: 'BackupDownloaded', data: { file: file.name } });
  return { ...file, handle: await open(file.path) };
}

export async function deleteBackup(command: AnyCommand, name: string): Promise<void> {
  const file = await requireBackup(command.services.settings, name);
  await recordAct(command, { type: 'BackupDeleted', data: { file: file.name } });
  await rm(file.path, { force: true });
}

export function requestBackup(command: AnyCommand): Promise<Run> {
  return requestRun(command, 'backup', ['backup']);
}

/** Counted in whole hours, so that a backup that started late does not put the next one off. */
export async function requestBackupIfDue(command: AnyCommand): Promise<void> {
  const { services, now } = command;
  const everyHours = hoursBetweenBackups(services.settings);
  if (everyHours === 0) return;
  const hourOf = (time: Date | string): number => Math.floor(new Date(time).getTime() / HOUR);
  const [newest] = await ownArchives(services.db, folderOf(services.settings));
  if (!newest || hourOf(now) - hourOf(newest.manifest.createdAt) >= everyHours) await requestBackup(command);
}

/** Old backups go only once the new one is whole. */
export const takeBackup: Task = async ({ services, now }, _request, { signal, report }) => {
  const { settings, db } = services;
  const folder = folderOf(settings);
  const file = nameAt(now);
  await requireBackupFolder(db, folder);
  await removeDrafts(db, folder);
  await backUp(services, join(folder, file), { now, signal, onProgress: report });
  await pruneArchives(db, folder, { newest: file, kept: settings.BACKUPS_KEPT });
  return { file };
};

export async function stopUnusedMirror({ services, now }: AnyCommand): Promise<void> {
  if (!services.settings.BACKUP_DIR) await stopWatchingIfUnused(services.db, now);
}
