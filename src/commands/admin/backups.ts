import { type FileHandle, mkdir, open, readdir, rm, stat } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { backUp } from '../../backup/backup.ts';
import { notFound } from '../../domain/refusal.ts';
import { HOUR } from '../../platform/clock.ts';
import { errorCode, errorMessage, OperatorError } from '../../platform/errors.ts';
import type { Settings } from '../../platform/settings.ts';
import type { AnyCommand } from '../command.ts';
import { type Run, requestRun, type Task } from './upkeep.ts';

export interface BackupFile {
  readonly name: string;
  readonly bytes: number;
  readonly createdAt: string;
}

/** No other file in the folder is ever listed, served or deleted. */
const NAME = /^kith-(\d{4}-\d\d-\d\dT\d\d)-(\d\d)-(\d\d)-(\d{3})Z\.tar$/;
const DRAFT_SUFFIX = /\.\w+\.partial$/;

const nameAt = (time: Date): string => `kith-${time.toISOString().replace(/[:.]/g, '-')}.tar`;
const timeOf = (name: string): string => name.replace(NAME, '$1:$2:$3.$4Z');
const folderOf = ({ BACKUP_DIR, DATA_DIR }: Settings): string =>
  resolve(BACKUP_DIR ?? join(DATA_DIR, 'backups'));

function unlessMissing<Value>(attempt: Promise<Value>): Promise<Value | undefined> {
  return attempt.catch((error: unknown) => {
    if (errorCode(error) === 'ENOENT' || errorCode(error) === 'ENOTDIR') return undefined;
    throw error;
  });
}

/** Newest first. */
export async function listBackups(settings: Settings): Promise<BackupFile[]> {
  const folder = folderOf(settings);
  const names = (await unlessMissing(readdir(folder)))?.filter((name) => NAME.test(name)) ?? [];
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

export async function openBackup(
  settings: Settings,
  name: string,
): Promise<BackupFile & { handle: FileHandle }> {
  const file = await requireBackup(settings, name);
  return { ...file, handle: await open(file.path) };
}

export async function deleteBackup(settings: Settings, name: string): Promise<void> {
  await rm((await requireBackup(settings, name)).path, { force: true });
}

export function requestBackup(command: AnyCommand): Promise<Run> {
  return requestRun(command, 'backup', ['backup']);
}

/** Counted in whole hours, so that a backup that started late does not put the next one off. */
export async function requestBackupIfDue(command: AnyCommand): Promise<void> {
  const { settings } = command.services;
  if (settings.BACKUP_EVERY_HOURS === 0) return;
  const hourOf = (time: Date | string): number => Math.floor(new Date(time).getTime() / HOUR);
  const [newest] = await listBackups(settings);
  if (!newest || hourOf(command.now) - hourOf(newest.createdAt) >= settings.BACKUP_EVERY_HOURS)
    await requestBackup(command);
}

/** Also clears what a killed backup has left. */
async function prepare(folder: string): Promise<void> {
  await mkdir(folder, { recursive: true, mode: 0o700 }).catch((error: unknown) => {
    throw new OperatorError(
      `Could not make the folder for backups; check BACKUP_DIR. ${errorMessage(error)}`,
    );
  });
  for (const name of await readdir(folder)) {
    if (DRAFT_SUFFIX.test(name) && NAME.test(name.replace(DRAFT_SUFFIX, ''))) await rm(join(folder, name));
  }
}

/** Old backups go only once the new one is whole. */
export const takeBackup: Task = async ({ services, now }, _request, { signal, report }) => {
  const { settings } = services;
  const folder = folderOf(settings);
  const file = nameAt(now);
  await prepare(folder);
  await backUp(services, join(folder, file), { now, signal, onProgress: report });
  const others = (await listBackups(settings)).filter(({ name }) => name !== file);
  for (const { name } of others.slice(settings.BACKUPS_KEPT - 1))
    await rm(join(folder, name), { force: true });
  return { file };
};
