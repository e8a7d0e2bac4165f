import { existsSync, fstatSync, fsyncSync } from 'node:fs';
import { appendFile, mkdir, readdir, rm, stat } from 'node:fs/promises';
import { join, parse, resolve } from 'node:path';
import { type EventType, eventSchemas } from '../../domain/events.ts';
import { unlessMissing } from '../../platform/disk/files.ts';
import { type Move, sizeOf } from '../../platform/disk/moves.ts';
import { errorCode, errorMessage, OperatorError } from '../../platform/errors.ts';
import { ERASURE_COLUMNS, type Erasure } from './erasures.ts';
import { ParquetTables } from './parquet.ts';
import type { ExportedEvent } from './select.ts';
import { csvFormatter, EVENT_COLUMNS, type Formatter, ndjsonFormatter } from './text.ts';

export const FORMATS = ['ndjson', 'csv', 'parquet'] as const;
export type Format = (typeof FORMATS)[number];

export interface Plan {
  readonly format: Format;
  readonly type?: readonly string[];
  readonly cursor?: string;
  /** The list of erasures takes the place of the events. */
  readonly erasures?: boolean;
  /** It goes on from an earlier export, and adds to that. */
  readonly isResumed: boolean;
  /** Of a padded position. */
  readonly digits: number;
}

export interface Output {
  /** Says whether there still is a reader. */
  write(events: readonly ExportedEvent[], erasures: readonly Erasure[]): Promise<boolean>;
  /** Gives what remains to be done for the export to appear. */
  finish(): Promise<Move[]>;
}

function formatterFor(
  { format, erasures, digits }: Plan,
  startsAt: number,
  needsHeader = startsAt === 0,
): Formatter {
  if (format !== 'csv') return ndjsonFormatter(digits, startsAt);
  return csvFormatter(erasures ? ERASURE_COLUMNS : EVENT_COLUMNS, needsHeader);
}

/** Waits for the reader, which keeps memory flat. */
function print(text: string): Promise<boolean> {
  return new Promise((done, reject) => {
    process.stdout.write(text, (error) => {
      if (!error || errorCode(error) === 'EPIPE') done(!error);
      else reject(new OperatorError(`Could not write the export. ${errorMessage(error)}`));
    });
  });
}

/** A file tells whether it has its header. Of a pipe it is assumed when the export resumes. */
export function standardOutput(plan: Plan): Output {
  // `print` hears of each failure too.
  process.stdout.on('error', () => undefined);
  const target = fstatSync(process.stdout.fd);
  const format = target.isFile() ? formatterFor(plan, target.size) : formatterFor(plan, 0, !plan.isResumed);
  return {
    write: (events, erasures) => print(format(plan.erasures ? erasures : events)),
    async finish(): Promise<Move[]> {
      if (target.isFile()) fsyncSync(process.stdout.fd);
      return [];
    },
  };
}

/** Where `--out` leads. Everything is written among the drafts first, so a failed run leaves the place as it was. */
export class Destination {
  readonly path: string;
  readonly folder: string;
  readonly #drafts: string;
  /** Names this run's files. */
  readonly #stamp = new Date().toISOString().replace(/[-:.]/g, '');

  constructor(out: string, format: Format) {
    this.path = resolve(out);
    const { dir, base } = parse(this.path);
    this.folder = format === 'parquet' ? this.path : dir;
    this.#drafts = join(this.folder, format === 'parquet' ? '.drafts' : `.${base}.drafts`);
  }

  draft(name: string): string {
    return join(this.#drafts, `${this.#stamp}-${name}.draft`);
  }

  dropDrafts(): Promise<void> {
    return rm(this.#drafts, { recursive: true, force: true });
  }

  async open(plan: Plan): Promise<Output> {
    await this.#requireFit(plan);
    await this.dropDrafts();
    await mkdir(this.#drafts, { recursive: true });
    if (plan.erasures) return this.#text(this.path, plan);

    const isParquet = plan.format === 'parquet';
    const events = isParquet ? this.#parquet(plan) : await this.#text(this.path, plan);
    const listPath = join(this.folder, isParquet ? 'erasures.csv' : `${parse(this.path).name}.erasures.csv`);
    const list = await this.#text(listPath, { ...plan, format: 'csv', erasures: true });
    return {
      write: async (...batch) => (await events.write(...batch)) && list.write(...batch),
      finish: async () => [...(await list.finish()), ...(await events.finish())],
    };
  }

  async #requireFit({ format, isResumed, cursor }: Plan): Promise<void> {
    const found = await unlessMissing(stat(this.path));
    if (!found) return;
    const isParquet = format === 'parquet';
    if (isParquet ? !found.isDirectory() : !found.isFile())
      throw new OperatorError(
        `${this.path} must be a ${isParquet ? 'folder' : 'file'}, for --format ${format}.`,
      );
    const isInTheWay = isParquet
      ? (await readdir(this.path)).some((name) => !name.startsWith('.'))
      : cursor && found.size > 0;
    if (isInTheWay && !isResumed)
      throw new OperatorError(
        `${this.path} is not empty, and this export begins at the start of the log. Empty it, or choose another.`,
      );
  }

  async #text(to: string, plan: Plan): Promise<Output> {
    const move = { from: this.draft(parse(to).base), to, kept: plan.isResumed ? await sizeOf(to) : 0 };
    const format = formatterFor(plan, move.kept);
    return {
      write: (events, erasures) =>
        appendFile(move.from, format(plan.erasures ? erasures : events)).then(() => true),
      finish: async () => [move],
    };
  }

  #parquet({ type: types = Object.keys(eventSchemas), digits }: Plan): Output {
    const tables = new ParquetTables((type) => this.draft(type));
    const padded = (event: ExportedEvent): ExportedEvent => ({
      ...event,
      position: event.position.padStart(digits, '0'),
    });
    return {
      write: (events) => tables.add(events.map(padded)).then(() => true),
      finish: async () => {
        // A query that names a table must not fail because nothing of that type has happened yet.
        const written = await tables.finish(
          types.filter((type) => !existsSync(join(this.path, type))) as EventType[],
        );
        return written.map((type) => ({
          from: this.draft(type),
          to: join(this.path, type, `${this.#stamp}.parquet`),
        }));
      },
    };
  }
}
