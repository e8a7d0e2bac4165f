import { setFlagsFromString } from 'node:v8';
import { Command } from 'commander';
import { destination } from 'pino';
import { ROLES, type Role, startKith } from '../app.ts';
import { untilAborted } from '../platform/connection.ts';
import { isOutage } from '../platform/errors.ts';
import { createLogger } from '../platform/logger.ts';
import { publicUrl, readSettings, type Settings } from '../platform/settings.ts';
import { interruption, oneOfArgument } from './run.ts';

function greeting(settings: Settings, roles: readonly Role[]): string {
  if (!roles.includes('api')) return `Kith is running as ${roles.join(' and ')}.`;
  const url = publicUrl(settings);
  const explorer = settings.SWAGGER_ENABLED ? `\nExplore the API at ${url}/swagger` : '';
  return `Kith is ready at ${url}${explorer}\nThe console for admins is at ${url}/admin`;
}

async function serve({ roles }: { roles: readonly Role[] }): Promise<void> {
  // On a large machine V8 would let garbage grow to three times the live heap before it collects any.
  setFlagsFromString('--heap-growing-percent=30');
  const settings = readSettings(process.env);
  const logger = createLogger(settings.LOG_LEVEL, destination({ sync: false }));
  // The job queue's library leaves some of its queries unwatched. An outage must not end the process.
  process.on('unhandledRejection', (error) => {
    if (!isOutage(error)) throw error;
    logger.warn({ err: error }, 'a background query failed');
  });
  const stopping = interruption();
  const kith = await startKith({ settings, logger, roles, stopping });
  const words = greeting(kith.services.settings, roles);
  // A person gets sentences; a log collector gets nothing but JSON.
  if (process.stdout.isTTY) console.log(`\n${words}\n`);
  else logger.info(words.replaceAll('\n', '. '));

  await untilAborted(stopping);
  logger.info('stopping');
  await kith.stop();
}

export const serveCommand: Command = new Command('serve')
  .description('run the service')
  .option(
    '--roles <list>',
    'the parts to run, with commas between them',
    (list) => list.split(',').map(oneOfArgument(ROLES)),
    [...ROLES],
  )
  .action(serve);
