import { basename, resolve } from 'node:path';
import { Command } from 'commander';
import { backUp } from '../operations/backups/backup.ts';
import { systemClock } from '../platform/clock.ts';
import { errorMessage } from '../platform/errors.ts';
import { readSettings } from '../platform/settings.ts';
import { withStages } from './progress.ts';
import { holdings, keyFile } from './restore.ts';
import { interruption } from './run.ts';
import { recordOperatorAct, withStores } from './stores.ts';
import { verifyBackupCommand } from './verify-backup.ts';

async function backupAction(file: string, { json }: { json?: boolean }): Promise<void> {
  const settings = readSettings(process.env);
  const signal = interruption();
  const report = await withStores(settings, async (stores) => {
    const written = await withStages((onProgress) =>
      backUp(stores, resolve(file), { now: systemClock.now(), onProgress, signal }),
    );
    // A log that takes no writes is a likely reason for a backup, and must not fail it.
    await recordOperatorAct(stores, { type: 'BackupWritten', data: { file: basename(file) } }).catch(
      (error: unknown) =>
        console.error(`kith: The audit log does not have this backup. ${errorMessage(error)}`),
    );
    return written;
  });
  if (json) return console.log(JSON.stringify(report));
  const keyPlace = settings.MASTER_KEY ? 'the setting MASTER_KEY' : keyFile(settings);
  console.log(
    `Backed up ${holdings(report.counts)} to ${report.path} (${(report.bytes / 1e6).toFixed(1)} MB).`,
  );
  console.log(
    `A restore also needs the master key, which is not in it. Keep a copy of ${keyPlace} apart from it.`,
  );
}

export const backupCommand: Command = new Command('backup')
  .argument('<file>', 'the archive to write, such as kith.tar')
  .option('--json', 'print the report as JSON')
  .action(backupAction)
  .addCommand(verifyBackupCommand);
