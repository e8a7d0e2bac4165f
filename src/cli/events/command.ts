import { fstatSync } from 'node:fs';
import { Command, Option } from 'commander';
import { readSettings } from '../../platform/settings.ts';
import { withStages } from '../progress.ts';
import { interruption, oneOfArgument } from '../run.ts';
import { withStores } from '../stores.ts';
import { FORMATS, type Format, printEvents } from './export.ts';
import { withFilterOptions } from './filters.ts';
import { loadReducer, replay, resultAsJson } from './replay.ts';
import { type ExportedEvent, type Selection, selectEvents } from './select.ts';

function withEvents<Result>(
  selection: Selection,
  showsProgress: boolean,
  work: (batches: AsyncIterable<ExportedEvent[]>) => Promise<Result>,
): Promise<Result> {
  const signal = interruption();
  return withStores(readSettings(process.env), (stores) =>
    withStages((show) => work(selectEvents(stores, selection, signal, showsProgress ? show : undefined))),
  );
}

function exportAction({ format, ...selection }: Selection & { format: Format }): Promise<void> {
  // Only an export to a file gets a bar: what a pipe leads to may be printing on the same terminal.
  const showsProgress = process.stderr.isTTY && fstatSync(process.stdout.fd).isFile();
  return withEvents(selection, showsProgress, (batches) => printEvents(batches, format));
}

async function replayAction(
  file: string,
  { json, ...selection }: Selection & { json?: boolean },
): Promise<void> {
  const reducer = await loadReducer(file);
  const result = await withEvents(selection, true, (batches) => replay(batches, reducer));
  console.log(typeof result === 'string' && !json ? result : resultAsJson(result));
}

const exportCommand = withFilterOptions(new Command('export'))
  .description('print the log on standard output, oldest event first')
  .addOption(new Option('--follow', 'go on printing new events until interrupted').conflicts('until'))
  .option('--format <format>', FORMATS.join(' or '), oneOfArgument(FORMATS), 'ndjson')
  .action(exportAction);

const replayCommand = withFilterOptions(new Command('replay'))
  .description('fold the log through a module of your own, and print the result')
  .argument('<file>', 'a JavaScript module whose default export is { initial, reduce, result? }')
  .option('--json', 'print the result as JSON even if it is text')
  .action(replayAction);

export const eventsCommand: Command = new Command('events')
  .addCommand(exportCommand)
  .addCommand(replayCommand);
