import { fstatSync } from 'node:fs';
import { Command, Option } from 'commander';
import { dropCursor } from '../../operations/export-cursors.ts';
import { OperatorError } from '../../platform/errors.ts';
import { readSettings } from '../../platform/settings.ts';
import { withStages } from '../progress.ts';
import { interruption, oneOfArgument } from '../run.ts';
import { mirrorChanges, withStores } from '../stores.ts';
import { cursorArgument } from './cursor.ts';
import { type ExportOptions, exportEvents } from './export.ts';
import { withFilterOptions } from './filters.ts';
import { FORMATS } from './outputs.ts';
import { loadReducer, replay, resultAsJson } from './replay.ts';
import { type Selection, selectEvents } from './select.ts';

async function exportAction(options: ExportOptions): Promise<void> {
  const { format, out, erasures, cursor } = options;
  if (format === 'parquet' && erasures)
    throw new OperatorError('--erasures is for NDJSON or CSV. A Parquet export has them in erasures.csv.');
  if (format === 'parquet' && !out) throw new OperatorError('--format parquet needs --out, and a folder.');
  // What a pipe leads to may be printing on the same terminal, so it gets no bar.
  const showsProgress = out || (process.stderr.isTTY && fstatSync(process.stdout.fd).isFile());
  const signal = interruption();
  const settings = readSettings(process.env);
  await withStores(settings, async (stores) => {
    await withStages((show) => exportEvents(stores, options, signal, showsProgress ? show : undefined)).catch(
      (error: unknown) => {
        const isOfDisk = error instanceof Error && 'syscall' in error && error.syscall !== 'connect';
        throw isOfDisk ? new OperatorError(`Could not write the export. ${error.message}`) : error;
      },
    );
    if (cursor) await mirrorChanges(stores, settings);
  });
}

async function replayAction(
  file: string,
  { json, ...selection }: Selection & { json?: boolean },
): Promise<void> {
  const reducer = await loadReducer(file);
  const signal = interruption();
  const result = await withStores(readSettings(process.env), (stores) =>
    withStages((show) => replay(selectEvents(stores, selection, signal, show), reducer)),
  );
  console.log(typeof result === 'string' && !json ? result : resultAsJson(result));
}

const exportCommand = withFilterOptions(new Command('export'))
  .description('write out the log, oldest event first')
  .addOption(
    new Option('--follow', 'go on printing new events until interrupted').conflicts(['until', 'out']),
  )
  .addOption(
    new Option('--cursor <name>', 'go on from where the last export of this name ended')
      .argParser(cursorArgument)
      .conflicts('until'),
  )
  .option(
    '--out <path>',
    'a file, or for Parquet a folder, in place of standard output. A list of erasures goes with it',
  )
  .option('--erasures', 'list the members and items that have been erased, in place of the events')
  .option('--format <format>', FORMATS.join(', '), oneOfArgument(FORMATS), 'ndjson')
  .action(exportAction);

const replayCommand = withFilterOptions(new Command('replay'))
  .description('fold the log through a module of your own, and print the result')
  .argument('<file>', 'a JavaScript module whose default export is { initial, reduce, result? }')
  .option('--json', 'print the result as JSON even if it is text')
  .action(replayAction);

const dropCursorCommand = new Command('drop-cursor')
  .description("forget an export's place in the log")
  .argument('<name>', 'as "kith projections status" lists it', cursorArgument)
  .action(async (name: string) => {
    const wasThere = await withStores(readSettings(process.env), ({ db }) => dropCursor(db, name));
    if (!wasThere) throw new OperatorError(`There is no cursor "${name}".`);
    console.log(`The cursor "${name}" is gone.`);
  });

export const eventsCommand: Command = new Command('events')
  .addCommand(exportCommand)
  .addCommand(dropCursorCommand)
  .addCommand(replayCommand);
