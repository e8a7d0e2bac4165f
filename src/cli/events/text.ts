import { stringify } from 'csv-stringify/sync';
import type { ExportedEvent } from './select.ts';

export type TextFormat = 'ndjson' | 'csv';

export const EVENT_COLUMNS: readonly (keyof ExportedEvent)[] = [
  'id',
  'stream',
  'revision',
  'position',
  'type',
  'time',
  'data',
  'metadata',
];

type Row = { readonly position: string } & Partial<Pick<ExportedEvent, 'data' | 'metadata'>>;

/** Gives the text of each batch of rows in turn. */
export type Formatter = (rows: readonly Row[]) => string;

export function csvFormatter(columns: readonly string[], needsHeader: boolean): Formatter {
  let header = needsHeader;
  return (rows) => {
    // What members wrote is always inside a JSON object, so it never starts a cell.
    const text = stringify([...rows], { columns: [...columns], header, escape_formulas: true });
    header = false;
    return text;
  };
}

// DuckDB takes the fields of `data` and `metadata` from a file's first 20,480 lines, and fails at any that
// comes later. Nulls do not help: it then drops the later values. But an object with very many fields, of
// more than one type, makes it read both as maps of JSON. One line is given those, well inside the sample.
const FILLERS = Object.fromEntries(
  Array.from({ length: 250 }, (_, index) => [`_${index}`, index === 0 ? [] : 0]),
);
const FILLERS_AT_BYTE = 1_000_000;

/** Positions are padded to `digits`, so that they sort as text. `startsAt` is the size of the file so far. */
export function ndjsonFormatter(digits: number, startsAt: number): Formatter {
  let size = startsAt;
  function lineOf(given: Row): string {
    const row = { ...given, position: given.position.padStart(digits, '0') };
    const line = `${JSON.stringify(row)}\n`;
    if (size > FILLERS_AT_BYTE) return line;
    size += Buffer.byteLength(line);
    if (size <= FILLERS_AT_BYTE || !row.data) return line;
    return `${JSON.stringify({ ...row, data: { ...row.data, ...FILLERS }, metadata: { ...row.metadata, ...FILLERS } })}\n`;
  }
  return (rows) => rows.map(lineOf).join('');
}
