import { Command } from 'commander';
import { untilAborted } from '../../platform/postgres/connection.ts';
import { useEmbeddedPostgres } from '../../platform/postgres/embedded/index.ts';
import { readSettings } from '../../platform/settings.ts';
import { commandLogger, interruption } from '../run.ts';

async function printUrl({ hold }: { hold?: boolean }): Promise<void> {
  const settings = readSettings(process.env);
  if (settings.DATABASE_URL) return console.log(settings.DATABASE_URL);

  const released = interruption();
  const server = await useEmbeddedPostgres(settings, commandLogger());
  console.log(server.url);
  if (hold) {
    console.error('The database stays up until you press Ctrl-C.');
    await untilAborted(released);
  } else if (process.stderr.isTTY) {
    console.error('The embedded database runs only while Kith does. If the service is stopped, add --hold.');
  }
  await server.stop();
}

export const urlCommand: Command = new Command('url')
  .description('print the connection string of the database that holds read models and snapshots')
  .option('--hold', 'keep the embedded database running until interrupted, even if the service is stopped')
  .action(printUrl);
