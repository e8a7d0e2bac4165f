import { readFile } from 'node:fs/promises';
import { InvalidArgumentError } from 'commander';
import { checkedIdentity } from '../../eventstore/identity.ts';
import type { StoredRecord } from '../../eventstore/store.ts';
import { firstInstanceOf, instanceOf, readRestores } from '../../operations/backups/lineage.ts';
import { type ExportCursor, readCursors, saveCursor } from '../../operations/export-cursors.ts';
import { unlessMissing } from '../../platform/disk/files.ts';
import { carryOut, type Move } from '../../platform/disk/moves.ts';
import { OperatorError } from '../../platform/errors.ts';
import type { Stores } from '../../stores.ts';

// A cursor lives in the database, where a restore can put it back in time. An export to files therefore
// leaves a copy beside them, which counts only after a restore.

interface Lineage {
  readonly origin: string;
  readonly instance: string;
}

export function cursorArgument(text: string): string {
  const name = text.trim().toLowerCase();
  if (/^[a-z0-9][\w.-]{0,62}$/.test(name)) return name;
  throw new InvalidArgumentError('It must be up to 63 letters, digits, dots, "-" or "_".');
}

export const copyNameOf = (name: string): string => `.${name}.cursor`;

async function lineageOf({ db, store }: Stores): Promise<Lineage> {
  const history = {
    logId: (await checkedIdentity(store, db))?.logId ?? '',
    restores: await readRestores(db),
  };
  return { origin: firstInstanceOf(history), instance: instanceOf(history) };
}

export async function copyOf(stores: Stores, cursor: ExportCursor): Promise<string> {
  return JSON.stringify({ ...cursor, ...(await lineageOf(stores)), moves: undefined });
}

async function copyFromBeforeRestore(stores: Stores, path: string): Promise<ExportCursor | undefined> {
  const text = await unlessMissing(readFile(path, 'utf8'));
  if (!text) return undefined;
  const copy: ExportCursor & Lineage = JSON.parse(text);
  const { origin, instance } = await lineageOf(stores);
  return copy.origin === origin && copy.instance !== instance ? { ...copy, moves: [] } : undefined;
}

/** Finishes what a crash has left of the last run. Gives nothing for a new name. */
export async function resumeCursor(
  stores: Stores,
  name: string,
  selection: string,
  copyPath?: string,
): Promise<ExportCursor | undefined> {
  const stored = (await readCursors(stores.db)).find((each) => each.name === name);
  if (stored) await carryOut(stored.moves);
  const copy = copyPath ? await copyFromBeforeRestore(stores, copyPath) : undefined;
  const cursor = copy && copy.savedAt > (stored?.savedAt ?? '') ? copy : stored;
  if (!cursor || cursor.selection === selection) return cursor;
  throw new OperatorError(
    `The cursor "${name}" was made with ${cursor.selection || 'no filters'}. Give the same again, or take another name.`,
  );
}

export function cursorAt(
  name: string,
  selection: string,
  last: Pick<StoredRecord, 'id' | 'stream'> | null,
): ExportCursor {
  const lastEvent = last && { id: last.id, stream: last.stream };
  return { name, selection, lastEvent, savedAt: new Date().toISOString(), moves: [] };
}

/** The one step at which a run counts: before it the drafts are thrown away, and after it they are delivered. */
export async function commit({ db }: Stores, cursor: ExportCursor, moves: readonly Move[]): Promise<void> {
  await saveCursor(db, { ...cursor, moves });
  if (moves.length === 0) return;
  await carryOut(moves);
  await saveCursor(db, cursor);
}
