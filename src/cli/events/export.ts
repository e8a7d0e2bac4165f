import { stringify } from 'csv-stringify/sync';
import { errorCode, errorMessage, OperatorError } from '../../platform/errors.ts';
import type { ExportedEvent } from './select.ts';

export const FORMATS = ['ndjson', 'csv'] as const;
export type Format = (typeof FORMATS)[number];

const COLUMNS = ['id', 'stream', 'revision', 'position', 'type', 'time', 'data', 'metadata'];

const writers: Record<Format, (events: ExportedEvent[], isFirst: boolean) => string> = {
  ndjson: (events) => events.map((event) => `${JSON.stringify(event)}\n`).join(''),
  // What members wrote is always inside a JSON object, so it never starts a cell.
  csv: (events, header) => stringify(events, { columns: COLUMNS, header, escape_formulas: true }),
};

/** Waits for the reader, which keeps memory flat. Says whether there still is one. */
function print(text: string): Promise<boolean> {
  return new Promise((resolve, reject) => {
    process.stdout.write(text, (error) => {
      if (!error || errorCode(error) === 'EPIPE') resolve(!error);
      else reject(new OperatorError(`Could not write the export. ${errorMessage(error)}`));
    });
  });
}

export async function printEvents(batches: AsyncIterable<ExportedEvent[]>, format: Format): Promise<void> {
  // `print` hears of each failure too.
  process.stdout.on('error', () => undefined);
  let isFirst = true;
  for await (const events of batches) {
    if (!(await print(writers[format](events, isFirst)))) return;
    isFirst = false;
  }
  if (isFirst) await print(writers[format]([], true));
}
