import { Shutdown } from '../platform/background.ts';
import type { Settings } from '../platform/settings.ts';
import { openStores, type Stores } from '../stores.ts';
import { commandLogger } from './run.ts';

/** Runs a command on the durable data alone. Unlike a start of the service, this adds nothing to the log. */
export async function withStores<Result>(
  settings: Settings,
  work: (stores: Stores) => Promise<Result>,
): Promise<Result> {
  const shutdown = new Shutdown();
  try {
    return await work(await openStores(settings, commandLogger(), shutdown));
  } finally {
    await shutdown.stop();
  }
}
