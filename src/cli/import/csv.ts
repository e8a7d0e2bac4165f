import { createReadStream } from 'node:fs';
import { pipeline } from 'node:stream';
import { CsvError, parse } from 'csv-parse';
import { DecodeStream } from 'encoding-sniffer';
import { errorCode, errorMessage, OperatorError } from '../../platform/errors.ts';

const DELIMITERS = [',', ';', '\t', '|'];
const MOST_ROWS_ABOVE_HEADER = 20;
const LONGEST_ROW_BYTES = 1024 * 1024;

export interface Source {
  readonly path: string;
  /** UTF-8 unless it is given, or the file begins with a byte-order mark. */
  readonly encoding?: string;
}

export interface Layout<Name extends string> {
  /** The headings that each column goes by, its own name first. Case, spaces and punctuation do not count. */
  readonly headings: Readonly<Record<Name, readonly string[]>>;
  readonly required: readonly NoInfer<Name>[];
}

export interface CsvRow<Name extends string> {
  /** Where it begins. */
  readonly line: number;
  /** Those that the file has a column for. */
  readonly cells: Partial<Record<Name, string>>;
  /** Why the cells cannot be trusted, if they cannot. */
  readonly fault?: string;
}

interface Line {
  readonly number: number;
  readonly fields: readonly string[];
  readonly raw: string;
}

class BrokenQuotes extends OperatorError {}

const QUOTING = 'A cell that holds a quotation mark must be in quotation marks, with its own doubled.';

type OnRead = (bytes: number) => void;

async function* linesOf(
  { path, encoding = 'utf-8' }: Source,
  delimiter: string,
  onRead?: OnRead,
): AsyncGenerator<Line> {
  const parser = parse({
    delimiter,
    record_delimiter: ['\r\n', '\n', '\r'],
    raw: true,
    ltrim: true,
    relax_quotes: true,
    relax_column_count: true,
    max_record_size: LONGEST_ROW_BYTES,
    // A thrown error would take along the rows that are waiting to be read.
    skip_records_with_error: true,
    on_skip: (error): undefined => void parser.push({ error }),
  });
  const decoder = new DecodeStream({ transportLayerEncodingLabel: encoding });
  const file = createReadStream(path);
  file.on('data', () => onRead?.(file.bytesRead));
  let number = 1;
  try {
    for await (const { record, raw, error } of pipeline(file, decoder, parser, () => undefined)) {
      if (error) throw error;
      const fields = (record as string[]).map((field) => field.replace(/\r\n?/g, '\n'));
      yield { number, fields, raw };
      number += fields.join('').split('\n').length;
    }
  } catch (error) {
    if (error instanceof CsvError)
      throw new BrokenQuotes(`${path}, line ${number}: A quotation mark is never closed. ${QUOTING}`);
    throw new OperatorError(
      errorCode(error) === 'ENOENT'
        ? `There is no file ${path}.`
        : `Cannot read ${path}. ${errorMessage(error)}`,
    );
  }
}

const plain = (heading: string): string => heading.toLowerCase().replace(/[^\p{L}\p{N}]/gu, '');

interface Header<Name> {
  readonly delimiter: string;
  readonly line: Line;
  readonly columns: ReadonlyMap<Name, number>;
}

function columnsIn<Name extends string>({ fields }: Line, { headings }: Layout<Name>): Map<Name, number> {
  const found = fields.map(plain);
  const places = Object.entries<readonly string[]>(headings).map(([name, spellings]): [Name, number] => [
    name as Name,
    spellings.map((spelling) => found.indexOf(plain(spelling))).find((index) => index >= 0) ?? -1,
  ]);
  return new Map(places.filter(([, index]) => index >= 0));
}

/** The first row, under any delimiter, that names the required columns. Titles may stand above it. */
async function findHeader<Name extends string>(source: Source, layout: Layout<Name>): Promise<Header<Name>> {
  let missing = layout.required;
  for (const delimiter of DELIMITERS) {
    try {
      for await (const line of linesOf(source, delimiter)) {
        if (line.number > MOST_ROWS_ABOVE_HEADER) break;
        const columns = columnsIn(line, layout);
        const lacking = layout.required.filter((name) => !columns.has(name));
        if (lacking.length === 0) return { delimiter, line, columns };
        if (lacking.length < missing.length) missing = lacking;
      }
    } catch (error) {
      if (!(error instanceof BrokenQuotes)) throw error;
    }
  }
  const headings = missing.map((name) => `"${layout.headings[name][0]}"`).join(', ');
  throw new OperatorError(
    `${source.path} has no column headed ${headings}. It must be CSV, with a row of headings.`,
  );
}

function requireDistinct({ path }: Source, { line, columns }: Header<string>): void {
  const found = line.fields.map(plain);
  const twice = [...columns.values()].find((index) => found.lastIndexOf(found[index] as string) !== index);
  if (twice !== undefined)
    throw new OperatorError(
      `${path}, line ${line.number}: Two columns are headed ${JSON.stringify(line.fields[twice])}.`,
    );
}

function faultOf({ fields, raw }: Line, { line, delimiter }: Header<string>): string | undefined {
  // The parser keeps the opening quotation mark of a cell that does not end properly, and it may hold other rows.
  if (fields.some((field) => field.startsWith('"')) && !raw.includes('"""'))
    return `A quotation mark is out of place. ${QUOTING}`;
  const width = (cells: readonly string[]): number => cells.findLastIndex((cell) => cell.trim() !== '') + 1;
  if (width(fields) <= width(line.fields)) return undefined;
  return `It has ${width(fields)} cells under ${width(line.fields)} headings. A cell that holds ${JSON.stringify(delimiter)} must be in quotation marks.`;
}

/** The rows under the header. Empty rows, and the header again, are passed over. */
export async function* readCsv<Name extends string>(
  source: Source,
  layout: Layout<Name>,
  onRead?: OnRead,
): AsyncGenerator<CsvRow<Name>> {
  const header = await findHeader(source, layout);
  requireDistinct(source, header);
  const columns = [...header.columns];
  const isHeader = ({ fields }: Line): boolean =>
    columns.every(([, index]) => plain(fields[index] ?? '') === plain(header.line.fields[index] ?? ''));

  for await (const line of linesOf(source, header.delimiter, onRead)) {
    if (
      line.number <= header.line.number ||
      line.fields.every((field) => field.trim() === '') ||
      isHeader(line)
    )
      continue;
    const cells = columns.map(([name, index]) => [name, line.fields[index] ?? '']);
    const isGarbled = !source.encoding && cells.some(([, cell]) => cell?.includes('\uFFFD'));
    const fault = isGarbled
      ? 'It is not UTF-8. Save the file as "CSV UTF-8", or name its encoding, such as --encoding windows-1252.'
      : faultOf(line, header);
    yield { line: line.number, cells: Object.fromEntries(cells), fault };
  }
}
