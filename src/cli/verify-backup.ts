import { chmod, mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { Command } from 'commander';
import type { CheckedBackup } from '../operations/backups/archive-reader.ts';
import { chooseBackup } from '../operations/backups/choose.ts';
import { missingFiles } from '../operations/backups/missing-files.ts';
import { restore } from '../operations/backups/restore.ts';
import { WrongMasterKey } from '../operations/backups/target.ts';
import { readSecret } from '../platform/crypto/secrets.ts';
import { OperatorError } from '../platform/errors.ts';
import { readSettings, type Settings } from '../platform/settings.ts';
import { settleRestore } from './catch-up.ts';
import { withStages } from './progress.ts';
import { checkLatest, describeCounts, keyAdvice, losses, requireSomeKey } from './restore.ts';
import { commandLogger, interruption } from './run.ts';
import { withStores } from './stores.ts';

/** Of the service's settings only the key is passed on, so nothing live is within reach. */
async function restoreOnTrial(live: Settings, backup: CheckedBackup, signal: AbortSignal): Promise<string[]> {
  const MASTER_KEY = live.MASTER_KEY ?? (await readSecret(live.DATA_DIR, 'MASTER_KEY'));
  const DATA_DIR = await mkdtemp(join(tmpdir(), 'kith-verify-'));
  const settings = readSettings({ DATA_DIR, MASTER_KEY, POSTGRES_BIN: live.POSTGRES_BIN });
  try {
    // The database's own user must be able to pass through.
    await chmod(DATA_DIR, 0o711);
    return await withStores(settings, async (stores) => {
      await withStages((onProgress) => restore(stores, backup, { onProgress, signal }));
      console.error('Building the read models.');
      await settleRestore(stores.db, { settings, logger: commandLogger() }, signal);
      return missingFiles(stores, backup);
    });
  } catch (error) {
    throw error instanceof WrongMasterKey
      ? new OperatorError(`${error.message}\n${keyAdvice(live, backup)}`)
      : error;
  } finally {
    await rm(DATA_DIR, { recursive: true, force: true });
  }
}

async function verifyAction(path: string, _options: object, command: Command): Promise<void> {
  const settings = readSettings(process.env);
  const signal = interruption();
  const choice = await chooseBackup(resolve(path));
  const named = choice.archive?.path === resolve(path) ? choice.archive : undefined;
  const backup = await checkLatest(
    named ? { latest: named, unreadable: [] } : { ...choice, archive: undefined },
    signal,
  );
  requireSomeKey(settings, backup);
  const missing = await restoreOnTrial(settings, backup, signal);
  const { createdAt } = backup.manifest;
  const { counts } = backup.summary;
  const { damaged = [] } = backup;
  const faults = losses(backup, missing);
  const ok = faults.length === 0;
  if (command.optsWithGlobals().json)
    console.log(JSON.stringify({ ok, path: backup.path, createdAt, counts, missing, damaged }));
  else if (ok) console.log(`${backup.path} restores: ${describeCounts(counts)}, as of ${createdAt}.`);
  if (ok) return;
  const cure = 'If the service has them, take an archive and delete this mirror: it is then written anew.';
  throw new OperatorError(
    [...faults, ...(named || choice.latest.kind === 'archive' ? [] : [cure])].join('\n'),
  );
}

export const verifyBackupCommand: Command = new Command('verify')
  .description('prove that a backup restores, in a temporary database and without touching anything live')
  .argument('<path>', 'an archive, or the folder in BACKUP_DIR')
  .option('--json', 'print the report as JSON')
  .action(verifyAction);
