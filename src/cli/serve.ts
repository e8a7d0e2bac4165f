import { setFlagsFromString } from 'node:v8';
import { Command } from 'commander';
import { ROLES, type Role, startKith } from '../app.ts';
import { isOutage } from '../platform/errors.ts';
import { bufferedLog, createLogger, readableLog } from '../platform/logger.ts';
import { untilAborted } from '../platform/postgres/connection.ts';
import { publicUrl, readSettings, type Settings } from '../platform/settings.ts';
import { settleRestore } from './catch-up.ts';
import { factLine } from './doctor/findings.ts';
import { overview } from './overview.ts';
import { interruption, oneOfArgument } from './run.ts';
import { withStores } from './stores.ts';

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
  const logger = createLogger(settings.LOG_LEVEL, process.stdout.isTTY ? readableLog(1) : bufferedLog());
  // The job queue's library leaves some of its queries unwatched. An outage must not end the process.
  process.on('unhandledRejection', (error) => {
    if (!isOutage(error)) throw error;
    logger.warn({ err: error }, 'a background query failed');
  });
  const stopping = interruption();
  const kith = await withStores(
    settings,
    async ({ db }) => {
      await settleRestore(db, { settings, logger }, stopping);
      return startKith({ settings, logger, roles, stopping });
    },
    logger,
  );
  const { vault, clock } = kith.services;
  const facts = await overview(kith.services.settings, vault, clock.now()).catch(() => []);
  const words = greeting(kith.services.settings, roles);
  // A person gets sentences; a log collector gets nothing but JSON.
  if (process.stdout.isTTY) console.log(`\n${words}\n\n${facts.slice(1).map(factLine).join('\n')}\n`);
  else
    logger.info(
      Object.fromEntries(facts.map(({ subject, message }) => [subject, message])),
      words.replaceAll('\n', '. '),
    );

  await untilAborted(stopping);
  logger.info('stopping');
  await kith.stop();
}

export const serveCommand: Command = new Command('serve')
  .option(
    '--roles <list>',
    'the parts to run, with commas between them',
    (list) => list.split(',').map(oneOfArgument(ROLES)),
    [...ROLES],
  )
  .action(serve);
