import { Command, InvalidArgumentError } from 'commander';
import { VISIBILITIES, type Visibility } from '../../domain/posts/post.ts';
import { runReactors } from '../../jobs/engine/reactor.ts';
import { reactors } from '../../jobs/index.ts';
import { pause } from '../../platform/concurrency/background.ts';
import { OperatorError } from '../../platform/errors.ts';
import { sql } from '../../platform/postgres/database.ts';
import { timeZone } from '../../wire/fields.ts';
import { haveAllPassed } from '../catch-up.ts';
import { withProgress } from '../progress.ts';
import { counted, oneOfArgument, withKith } from '../run.ts';
import { mirrorChanges } from '../stores.ts';
import { checkTogether, faultsOf, type Run, stageFile } from './check.ts';
import { DATE_ORDERS, type DateOrder } from './dates.ts';
import { load, type Tally } from './load.ts';
import { FILES, type FileKind } from './rows.ts';
import { withStaging } from './staging.ts';

interface Options extends Partial<Record<FileKind, string>> {
  readonly dryRun?: boolean;
  readonly skipBadRows?: boolean;
  readonly dateOrder?: DateOrder;
  readonly timeZone?: string;
  readonly visibility?: Visibility;
  readonly encoding?: string;
}

function timeZoneArgument(text: string): string {
  const { data } = timeZone.safeParse(text);
  if (!data) throw new InvalidArgumentError('It must be a time zone, such as Europe/Berlin.');
  return data;
}

function encodingArgument(text: string): string {
  try {
    return new TextDecoder(text).encoding;
  } catch {
    throw new InvalidArgumentError('It must be the name of an encoding, such as windows-1252.');
  }
}

/** Prints the bad rows, and gives their number. */
async function check(run: Run, options: Options): Promise<number> {
  const rules = { ...options, settings: run.services.settings, now: run.startedAt };
  for (const file of FILES) {
    const path = options[file];
    if (path) await stageFile(run, file, { path, encoding: options.encoding }, rules);
  }
  await checkTogether(run);
  let count = 0;
  for await (const { file, line, cause } of faultsOf(run)) {
    console.log(`${options[file]}, line ${line}: ${cause}`);
    count++;
  }
  return count;
}

/** The reactors pass over imported events. They do so now, or the next start's notifications would wait for it. */
async function loadAndCatchUp(run: Run): Promise<Record<FileKind, Tally>> {
  const { services, signal } = run;
  const reacting = runReactors(services, reactors);
  try {
    const tallies = await load(run, false);
    const head = await services.store.head();
    await withProgress('Indexing', 1, async (advance) => {
      while (!signal.aborted && !(await haveAllPassed(services, head))) await pause(100, signal);
      advance();
    });
    await mirrorChanges(services, services.settings);
    return tallies;
  } finally {
    await reacting.stop();
  }
}

function summary(file: FileKind, { added, present, closed }: Tally, { dryRun }: Options): string {
  const rest = [
    present > 0 ? `; ${present.toLocaleString('en')} already there` : '',
    closed > 0 ? `; ${closed.toLocaleString('en')} left out for a closed account` : '',
  ];
  return `${dryRun ? 'Would import' : 'Imported'} ${counted(added, file.slice(0, -1))}${rest.join('')}.`;
}

async function importFiles(run: Run, options: Options): Promise<void> {
  const badRows = await check(run, options);
  const refusal = new OperatorError(
    `Found ${counted(badRows, 'bad row')}, and imported nothing. Mend the files, or add --skip-bad-rows.`,
  );
  const isRefused = badRows > 0 && !options.skipBadRows;
  if (isRefused && !options.dryRun) throw refusal;

  const tallies = options.dryRun ? await load(run, true) : await loadAndCatchUp(run);
  for (const file of FILES) if (options[file]) console.log(summary(file, tallies[file], options));
  const withoutVisibility = await run.staging.count(sql`select from import_posts where visibility is null`);
  if (withoutVisibility > 0)
    console.log(
      `With no visibility, and so for friends: ${counted(withoutVisibility, 'post')}. See --visibility.`,
    );
  if (isRefused) throw refusal;
  if (badRows > 0) console.log(`Left out ${counted(badRows, 'bad row')}.`);
  if (!options.dryRun && tallies.members.added > 0)
    console.log(
      'Nobody has been told. To mail the members their invitations, run "kith users invite --all".',
    );
}

async function action(options: Options): Promise<void> {
  if (!FILES.some((file) => options[file]))
    throw new OperatorError('Give --members, --friendships or --posts.');
  await withKith(['projector'], (services, signal) =>
    withStaging(services.db.url, (staging) =>
      importFiles({ services, staging, signal, startedAt: services.clock.now() }, options),
    ),
  );
}

export const importCommand: Command = new Command('import')
  .option('--members <file>', 'columns: email, username, name, and optionally joined_at')
  .option('--friendships <file>', 'columns: email, friend_email, and optionally created_at')
  .option('--posts <file>', 'columns: email, text, created_at, visibility')
  .option('--dry-run', 'name the bad rows and count the rest, and import nothing')
  .option('--skip-bad-rows', 'import the good rows even if some are bad')
  .option('--date-order <order>', 'for dates such as 03/04/2024: dmy, mdy or ymd', oneOfArgument(DATE_ORDERS))
  .option('--time-zone <zone>', 'for times that have no offset (default: UTC)', timeZoneArgument)
  .option(
    '--visibility <who>',
    'for posts that have none: Public, Friends or OnlyMe',
    oneOfArgument(VISIBILITIES),
  )
  .option('--encoding <name>', 'for files that are not Unicode, such as windows-1252', encodingArgument)
  .action(action);
