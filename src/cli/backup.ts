import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { Command } from 'commander';
import { type CheckedArchive, checkArchive } from '../backup/archive-reader.ts';
import { backUp } from '../backup/backup.ts';
import type { Oversight, Summary } from '../backup/format.ts';
import { restore } from '../backup/restore.ts';
import { WrongMasterKey } from '../backup/target.ts';
import { unfinishedRestore } from '../eventstore/vault/identity.ts';
import { systemClock } from '../platform/clock.ts';
import { errorMessage, OperatorError } from '../platform/errors.ts';
import { readSettings, type Settings } from '../platform/settings.ts';
import type { Stores } from '../stores.ts';
import { catchUp } from './catch-up.ts';
import { withStages } from './progress.ts';
import { commandLogger, interruption } from './run.ts';
import { withStores } from './stores.ts';

const keyFile = (settings: Settings): string => join(settings.DATA_DIR, 'secrets', 'MASTER_KEY');

const holdings = ({ events, media }: Summary['counts']): string =>
  `${events.toLocaleString('en')} events and ${media.toLocaleString('en')} media files`;

async function backupAction(file: string, { json }: { json?: boolean }): Promise<void> {
  const settings = readSettings(process.env);
  const signal = interruption();
  const report = await withStores(settings, (stores) =>
    withStages((onProgress) => backUp(stores, resolve(file), { now: systemClock.now(), onProgress, signal })),
  );
  if (json) return console.log(JSON.stringify(report));
  const keyPlace = settings.MASTER_KEY ? 'the setting MASTER_KEY' : keyFile(settings);
  console.log(
    `Backed up ${holdings(report.counts)} to ${report.path} (${(report.bytes / 1e6).toFixed(1)} MB).`,
  );
  console.log(
    `A restore also needs the master key, which is not in it. Keep a copy of ${keyPlace} apart from it.`,
  );
}

function keyAdvice(settings: Settings): string {
  const source =
    'That service has it in its MASTER_KEY setting, or else in secrets/MASTER_KEY in its DATA_DIR.';
  const remedy = settings.MASTER_KEY
    ? 'Set MASTER_KEY to that key.'
    : `Either set MASTER_KEY to it, now and at every start, or copy that file to ${keyFile(settings)}.`;
  return `A restore needs the key of the service that was backed up. ${source} ${remedy}`;
}

async function fill(
  stores: Stores,
  settings: Settings,
  archive: CheckedArchive,
  oversight: Oversight,
): Promise<void> {
  try {
    await restore(stores, archive, oversight);
  } catch (error) {
    if (error instanceof WrongMasterKey) throw new OperatorError(`${error.message}\n${keyAdvice(settings)}`);
    const begun = await unfinishedRestore(stores.db).catch(() => archive.checksum);
    if (begun !== archive.checksum) throw error;
    throw new OperatorError(
      `${errorMessage(error)}\nThe restore has not finished, and Kith will not start on this data. ` +
        'Run the same command again: it goes on where it stopped.',
    );
  }
}

async function restoreAction(file: string, { json }: { json?: boolean }): Promise<void> {
  const settings = readSettings(process.env);
  const signal = interruption();
  const archive = await withStages((onProgress) => checkArchive(resolve(file), { onProgress, signal }));
  // Opening the stores would generate a key, which could only be the wrong one.
  if (!settings.MASTER_KEY && !existsSync(keyFile(settings))) {
    throw new OperatorError(`There is no MASTER_KEY here, and nothing was restored.\n${keyAdvice(settings)}`);
  }
  await withStores(settings, async (stores) => {
    await withStages((onProgress) => fill(stores, settings, archive, { onProgress, signal }));
    console.error('Building the read models and finishing erasures.');
    await catchUp({ settings, logger: commandLogger() }, signal).catch((error: unknown) => {
      throw new OperatorError(
        `${errorMessage(error)}\nAll of the data is restored. Start Kith to finish the read models and erasures. ` +
          'It may send again what was about to be sent when the backup was made.',
      );
    });
  });
  const { manifest, summary } = archive;
  if (json) return console.log(JSON.stringify({ createdAt: manifest.createdAt, counts: summary.counts }));
  console.log(
    `Restored ${holdings(summary.counts)}, as of ${manifest.createdAt}. Everyone must sign in again.`,
  );
  if (settings.MASTER_KEY) console.log('Start Kith with the same MASTER_KEY.');
}

export const backupCommand: Command = new Command('backup')
  .description('write the log, the vault and the media to one archive, while serving or not')
  .argument('<file>', 'the archive to write, such as kith.tar')
  .option('--json', 'print the report as JSON')
  .action(backupAction);

export const restoreCommand: Command = new Command('restore')
  .description('fill empty stores from an archive, given the MASTER_KEY of the service that made it')
  .argument('<file>', 'an archive from "kith backup"')
  .option('--json', 'print the report as JSON')
  .action(restoreAction);
