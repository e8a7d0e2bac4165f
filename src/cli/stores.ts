import { recordAct } from '../commands/admin/acts.ts';
import type * as Acts from '../domain/admin/acts.ts';
import { WRITABLE_LOG } from '../eventstore/store.ts';
import type { DurableData } from '../operations/backups/format.ts';
import { updateMirror } from '../operations/backups/mirror/update.ts';
import { systemClock } from '../platform/clock.ts';
import { Shutdown } from '../platform/concurrency/background.ts';
import { errorMessage } from '../platform/errors.ts';
import { newId } from '../platform/ids.ts';
import type { Logger } from '../platform/logger.ts';
import type { Settings } from '../platform/settings.ts';
import { openStores, type Stores } from '../stores.ts';
import { commandLogger } from './run.ts';

/** Runs a command on the durable data alone. Unlike a start of the service, this adds nothing to the log. */
export async function withStores<Result>(
  settings: Settings,
  work: (stores: Stores) => Promise<Result>,
  logger: Logger = commandLogger(),
): Promise<Result> {
  const shutdown = new Shutdown();
  try {
    return await work(await openStores(settings, logger, shutdown));
  } finally {
    await shutdown.stop();
  }
}

/** A command's changes reach the mirror even if no service is running. A failure there undoes nothing. */
export async function mirrorChanges(data: DurableData, { BACKUP_DIR }: Settings): Promise<void> {
  if (!BACKUP_DIR) return;
  await updateMirror(data, BACKUP_DIR, systemClock).catch((error: unknown) =>
    console.error(`kith: The mirror does not have this change yet. ${errorMessage(error)}`),
  );
}

export function recordOperatorAct(stores: Stores, act: Acts.Event): Promise<void> {
  const services = { ...stores, [WRITABLE_LOG]: stores.store };
  return recordAct({ services, origin: { commandId: newId() }, now: systemClock.now() }, act);
}
