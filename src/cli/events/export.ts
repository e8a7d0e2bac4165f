import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { START } from '../../eventstore/store.ts';
import { mostDigitsOf, publicPositions } from '../../operations/backups/positions.ts';
import { type ExportCursor, locate } from '../../operations/export-cursors.ts';
import { carryOut, flushDrafts, type Move } from '../../platform/disk/moves.ts';
import { OperatorError } from '../../platform/errors.ts';
import { withLock } from '../../platform/postgres/connection.ts';
import type { Stores } from '../../stores.ts';
import type { ShowStage } from '../progress.ts';
import { commit, copyNameOf, copyOf, cursorAt, resumeCursor } from './cursor.ts';
import { erasuresIn } from './erasures.ts';
import { Destination, type Format, standardOutput } from './outputs.ts';
import { type Selection, selectBatches } from './select.ts';

export interface ExportOptions extends Selection {
  readonly format: Format;
  readonly out?: string;
  readonly cursor?: string;
  readonly erasures?: boolean;
}

function filtersInWords({ type, stream, since, erasures }: ExportOptions): string {
  const list = (items: readonly string[]): string => [...new Set(items)].sort().join();
  return [
    type && `--type ${list(type)}`,
    stream && `--stream ${list(stream)}`,
    since !== undefined && `--since ${new Date(since).toISOString()}`,
    erasures && '--erasures',
  ]
    .filter(Boolean)
    .join(' ');
}

/** As `--after` would give it. */
async function placeOf(stores: Stores, cursor: ExportCursor): Promise<bigint> {
  const { position, isAhead } = await locate(stores, cursor);
  const shown = (await publicPositions(stores.db)).show(position);
  if (isAhead)
    console.error(
      `kith: A restore has taken events out of the log that "${cursor.name}" had delivered. It goes on with what is new since.`,
    );
  return BigInt(shown);
}

async function copyBeside(stores: Stores, destination: Destination, cursor: ExportCursor): Promise<Move> {
  const move = { from: destination.draft('cursor'), to: join(destination.folder, copyNameOf(cursor.name)) };
  await writeFile(move.from, await copyOf(stores, cursor));
  return move;
}

async function run(
  stores: Stores,
  options: ExportOptions,
  signal: AbortSignal,
  show?: ShowStage,
): Promise<void> {
  const { cursor: name, out, format, follow } = options;
  const filters = filtersInWords(options);
  const destination = out ? new Destination(out, format) : undefined;
  const copyPath = name && destination && join(destination.folder, copyNameOf(name));
  const resumed = name ? await resumeCursor(stores, name, filters, copyPath) : undefined;
  const after = resumed?.lastEvent ? await placeOf(stores, resumed) : (options.after ?? START);
  const plan = {
    ...options,
    isResumed: Boolean(resumed) || after > START,
    digits: mostDigitsOf(stores.store),
  };
  const output = destination ? await destination.open(plan) : standardOutput(plan);
  const listsErasures = Boolean(destination || options.erasures);
  let last = resumed?.lastEvent ?? null;

  async function deliver(): Promise<void> {
    const moves = await output.finish();
    // A cursor that has read nothing stands at the start, which is wrong if --after has placed it.
    const cursor = name && (last || after === START) ? cursorAt(name, filters, last) : undefined;
    if (cursor && destination) moves.push(await copyBeside(stores, destination, cursor));
    await flushDrafts(moves);
    await (cursor ? commit(stores, cursor, moves) : carryOut(moves));
    await destination?.dropDrafts();
  }

  try {
    let isRead = await output.write([], []);
    const selection = { ...options, after, readsAll: listsErasures || Boolean(name) };
    for await (const { events, records } of selectBatches(stores, selection, signal, show)) {
      isRead &&= await output.write(
        events,
        listsErasures ? await erasuresIn(stores.db, records, options, signal) : [],
      );
      if (!isRead && name)
        throw new OperatorError(`The reader went away, so the cursor "${name}" has not moved on.`);
      if (!isRead) return;
      last = records.at(-1) ?? last;
      if (follow && name) await deliver();
    }
  } catch (error) {
    await destination?.dropDrafts();
    throw error;
  }
  await deliver();
}

/** Runs under one cursor take turns. */
export function exportEvents(...request: Parameters<typeof run>): Promise<void> {
  const [{ db }, { cursor }] = request;
  return cursor ? withLock(db.url, `export cursor ${cursor}`, () => run(...request)) : run(...request);
}
