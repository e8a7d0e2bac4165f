import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { Command } from 'commander';
import { unfinishedRestore } from '../eventstore/identity.ts';
import type { CheckedBackup } from '../operations/backups/archive-reader.ts';
import { type Choice, checkBackup, chooseBackup } from '../operations/backups/choose.ts';
import type { ProgressOptions, Summary } from '../operations/backups/format.ts';
import { instanceOf } from '../operations/backups/lineage.ts';
import { missingFiles } from '../operations/backups/missing-files.ts';
import { restore } from '../operations/backups/restore.ts';
import { revivedBy } from '../operations/backups/revived.ts';
import { WrongMasterKey } from '../operations/backups/target.ts';
import { keyId } from '../platform/crypto/keyring.ts';
import { secretPath } from '../platform/crypto/secrets.ts';
import { errorMessage, OperatorError } from '../platform/errors.ts';
import { readSettings, type Settings } from '../platform/settings.ts';
import type { Stores } from '../stores.ts';
import { settleRestore } from './catch-up.ts';
import { withStages } from './progress.ts';
import { commandLogger, interruption } from './run.ts';
import { withStores } from './stores.ts';

export const keyFile = (settings: Settings): string => secretPath(settings.DATA_DIR, 'MASTER_KEY');

export const describeCounts = ({ events, media }: Summary['counts']): string =>
  `${events.toLocaleString('en')} events and ${media.toLocaleString('en')} media files`;

export function losses({ path, damaged = [] }: CheckedBackup, missing: readonly string[]): string[] {
  return Object.entries({ missing, damaged })
    .filter(([, keys]) => keys.length > 0)
    .map(([fault, keys]) => `Media files are ${fault} in ${path}: ${keys.length}, such as ${keys[0]}.`);
}

export function keyAdvice(settings: Settings, { path, manifest }: CheckedBackup): string {
  const id = keyId(Buffer.from(manifest.masterKeyProof, 'hex'));
  const source =
    'That service has it in its MASTER_KEY setting, or else in secrets/MASTER_KEY in its DATA_DIR ' +
    `(secrets/MASTER_KEY.${id} if it has been rotated since).`;
  const remedy = settings.MASTER_KEY
    ? 'Set MASTER_KEY to that key.'
    : `Either set MASTER_KEY to it, now and at every start, or copy that file to ${keyFile(settings)}.`;
  return `${path} needs the key ${id}, of the service that was backed up. ${source} ${remedy}`;
}

/** Opening the stores would generate a key, which could only be the wrong one. */
export function requireSomeKey(settings: Settings, backup: CheckedBackup): void {
  if (settings.MASTER_KEY || existsSync(keyFile(settings))) return;
  throw new OperatorError(
    `There is no MASTER_KEY here, and nothing was restored.\n${keyAdvice(settings, backup)}`,
  );
}

export async function checkLatest(choice: Choice, signal: AbortSignal): Promise<CheckedBackup> {
  const { archive, latest, unreadable } = choice;
  const own = unreadable.find((path) => path.endsWith(instanceOf(latest.manifest)));
  if (own) {
    throw new OperatorError(
      `${own} is damaged or was never whole, and nothing was restored. To go back to ${latest.path} instead, add --archive-only.`,
    );
  }
  for (const path of unreadable)
    console.error(`kith: ${path} is damaged or was never whole, and is left out.`);
  const backup = await withStages((onProgress) => checkBackup(latest, { onProgress, signal })).catch(
    (error) => {
      if (!archive || archive === latest || signal.aborted) throw error;
      throw new OperatorError(
        `${errorMessage(error)}\nTo go back to ${archive.path} instead, add --archive-only.`,
      );
    },
  );
  if (backup.isTorn)
    console.error(`kith: The last piece of ${backup.path} is cut short. What is whole of it is used.`);
  if (archive && archive !== latest) console.error(`Continuing with the later history in ${latest.path}.`);
  return backup;
}

async function checkArchiveAlone({ archive, latest }: Choice, signal: AbortSignal): Promise<CheckedBackup> {
  if (!archive)
    throw new OperatorError('There is no archive there. Leave out --archive-only to restore the mirror.');
  const backup = await withStages((onProgress) => checkBackup(archive, { onProgress, signal }));
  console.error(
    `Going back to ${backup.manifest.createdAt}. That revives whatever was deleted or closed since, and old passwords, ` +
      'and lifts later blocks and suspensions.',
  );
  const later = latest === archive ? undefined : await checkBackup(latest, { signal }).catch(() => undefined);
  if (!later) return backup;
  const lost = later.summary.counts.events - backup.summary.counts.events;
  console.error(`${later.path} has ${lost.toLocaleString('en')} later events. Without them:`);
  for (const [effect, count] of Object.entries(await revivedBy(backup, later)))
    console.error(`  ${effect}: ${count}`);
  return backup;
}

async function fill(
  stores: Stores,
  settings: Settings,
  backup: CheckedBackup,
  progressOptions: ProgressOptions,
): Promise<void> {
  try {
    await restore(stores, backup, progressOptions);
  } catch (error) {
    if (error instanceof WrongMasterKey)
      throw new OperatorError(`${error.message}\n${keyAdvice(settings, backup)}`);
    const begun = await unfinishedRestore(stores.db).catch(() => backup.checksum);
    if (begun !== backup.checksum) throw error;
    throw new OperatorError(
      `${errorMessage(error)}\nThe restore has not finished, and Kith will not start on this data. ` +
        'Run the same command again: it goes on where it stopped.',
    );
  }
}

async function restoreAction(
  path: string,
  { json, archiveOnly }: { json?: boolean; archiveOnly?: boolean },
): Promise<void> {
  const settings = readSettings(process.env);
  const signal = interruption();
  const choice = await chooseBackup(resolve(path), settings.BACKUP_DIR ? [resolve(settings.BACKUP_DIR)] : []);
  const backup = await (archiveOnly ? checkArchiveAlone : checkLatest)(choice, signal);
  if (!archiveOnly && choice.latest.kind === 'archive')
    console.error(
      `No mirror with later history was found. Whatever was deleted after ${backup.manifest.createdAt} comes back.`,
    );
  requireSomeKey(settings, backup);
  const missing = await withStores(settings, async (stores) => {
    await withStages((onProgress) => fill(stores, settings, backup, { onProgress, signal }));
    console.error('Building the read models and finishing erasures.');
    await settleRestore(stores.db, { settings, logger: commandLogger() }, signal).catch((error: unknown) => {
      throw new OperatorError(
        `${errorMessage(error)}\nAll of the data is restored. Start Kith to finish the read models and erasures.`,
      );
    });
    return missingFiles(stores, backup);
  });
  for (const loss of losses(backup, missing)) console.error(`kith: ${loss} Everything else is restored.`);
  const { manifest, summary, damaged = [] } = backup;
  if (json)
    return console.log(
      JSON.stringify({
        path: backup.path,
        createdAt: manifest.createdAt,
        counts: summary.counts,
        missing,
        damaged,
      }),
    );
  console.log(
    `Restored ${describeCounts(summary.counts)}, as of ${manifest.createdAt}. Everyone must sign in again.`,
  );
  if (settings.MASTER_KEY) console.log('Start Kith with the same MASTER_KEY.');
}

export const restoreCommand: Command = new Command('restore')
  .argument('<path>', 'an archive from "kith backup", or the folder in BACKUP_DIR')
  .option('--archive-only', 'go back to the time of the archive, which revives what was deleted since')
  .option('--json', 'print the report as JSON')
  .action(restoreAction);
