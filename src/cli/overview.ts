import { join, resolve } from 'node:path';
import { folderOf } from '../commands/admin/backups.ts';
import { type MirrorStatus, mirrorProblem, readMirrorStatus } from '../operations/backups/mirror/status.ts';
import { ownArchives } from '../operations/backups/retention.ts';
import { keyId, proofOf } from '../platform/crypto/keyring.ts';
import { secretPath } from '../platform/crypto/secrets.ts';
import { publicUrl, type Settings } from '../platform/settings.ts';
import type { Vault } from '../vault/vault.ts';
import { type Finding, fine, problem, warning } from './doctor/findings.ts';

/** Without the user and password that the address may hold. */
const serverOf = (url: string): string => /^[^/]*\/\/(?:.*@)?([^?#]*)/.exec(url)?.[1] || 'a local socket';

function whereData({ DATA_DIR, DATABASE_URL, EVENTSTORE_URL, S3_BUCKET }: Settings): string {
  if (!DATABASE_URL && !EVENTSTORE_URL && !S3_BUCKET) return `In ${DATA_DIR}`;
  return [
    `Database: ${DATABASE_URL ? serverOf(DATABASE_URL) : join(DATA_DIR, 'postgres')}`,
    ...(EVENTSTORE_URL ? [`Log: EventStoreDB at ${serverOf(EVENTSTORE_URL)}`] : []),
    `Media: ${S3_BUCKET ? `the bucket ${S3_BUCKET}` : join(DATA_DIR, 'media')}`,
  ].join('\n');
}

function whereKey({ MASTER_KEY, DATA_DIR }: Settings, { keyring }: Vault): string {
  const place = MASTER_KEY ? 'the setting MASTER_KEY' : secretPath(DATA_DIR, 'MASTER_KEY');
  return `${keyId(proofOf(keyring.current))}, in ${place}\nKeep a copy: no backup opens without it.`;
}

function whereMail({ SMTP_URL, DATA_DIR }: Settings): string {
  if (SMTP_URL) return `Leaves this machine, through ${serverOf(SMTP_URL)}`;
  return `Does not leave this machine: it is written to ${join(DATA_DIR, 'outbox')}`;
}

async function lastArchive(
  settings: Settings,
  { db }: Vault,
  { archivedAt }: MirrorStatus,
): Promise<string | undefined> {
  return archivedAt ?? (await ownArchives(db, folderOf(settings)).catch(() => []))[0]?.manifest.createdAt;
}

async function backupState(settings: Settings, vault: Vault, now: Date): Promise<Finding> {
  const status = await readMirrorStatus(vault.db);
  const archivedAt = await lastArchive(settings, vault, status);
  const archive = archivedAt
    ? `The last backup was made at ${archivedAt}.`
    : 'There is no backup archive yet.';
  if (!settings.BACKUP_DIR)
    return warning(
      'backups',
      `${archive}\nSet BACKUP_DIR, for daily archives and a mirror of the last minute.`,
    );
  const folder = resolve(settings.BACKUP_DIR);
  if (status.failure)
    return problem('backups', `${archive}\nThe mirror in ${folder} cannot be written. ${status.failure}`);
  if (!status.mirroredAt) return fine('backups', `${archive}\nA worker makes the first mirror in ${folder}.`);
  const mirror = `${archive}\nThe mirror in ${folder} is as of ${status.mirroredAt}.`;
  return mirrorProblem(status, now)
    ? warning('backups', `${mirror} It advances while a worker runs.`)
    : fine('backups', mirror);
}

/** What an operator must know of a service. The start and `doctor` both say it. */
export async function overview(settings: Settings, vault: Vault, now: Date): Promise<Finding[]> {
  return [
    fine('address', publicUrl(settings)),
    fine('data', whereData(settings)),
    fine('master key', whereKey(settings, vault)),
    fine('mail', whereMail(settings)),
    await backupState(settings, vault, now),
  ];
}
