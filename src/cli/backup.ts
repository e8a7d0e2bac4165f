import { basename, resolve } from 'node:path';
import { Command } from 'commander';
import { checkedIdentity } from '../eventstore/identity.ts';
import { backUp } from '../operations/backups/backup.ts';
import { systemClock } from '../platform/clock.ts';
import { errorMessage } from '../platform/errors.ts';
import { readSettings } from '../platform/settings.ts';
import type { Stores } from '../stores.ts';
import { withStages } from './progress.ts';
import { describeCounts, keyFile } from './restore.ts';
import { interruption } from './run.ts';
import { recordOperatorAct, withStores } from './stores.ts';
import { verifyBackupCommand } from './verify-backup.ts';

/** Before the archive is written, which thus holds it. A log that takes no writes must not fail a backup. */
async function noteStart(stores: Stores, file: string): Promise<void> {
  if (!(await checkedIdentity(stores.store, stores.db))) return;
  await recordOperatorAct(stores, { type: 'BackupStarted', data: { file: basename(file) } }).catch(
    (error: unknown) =>
      console.error(`kith: The audit log does not have this backup. ${errorMessage(error)}`),
  );
}

async function backupAction(file: string, { json }: { json?: boolean }): Promise<void> {
  const settings = readSettings(process.env);
  const signal = interruption();
  const report = await withStores(settings, async (stores) => {
    await noteStart(stores, file);
    return withStages((onProgress) =>
      backUp(stores, resolve(file), { now: systemClock.now(), onProgress, signal }),
    );
  });
  if (json) return console.log(JSON.stringify(report));
  const keyPlace = settings.MASTER_KEY ? 'the setting MASTER_KEY' : keyFile(settings);
  console.log(
    `Backed up ${describeCounts(report.counts)} to ${report.path} (${(report.bytes / 1e6).toFixed(1)} MB).`,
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
