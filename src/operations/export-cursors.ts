import * as Log from '../domain/log.ts';
import { scan } from '../eventstore/scan.ts';
import { type Position, type ReadableLog, START, type StoredRecord } from '../eventstore/store.ts';
import type { Move } from '../platform/disk/moves.ts';
import { OperatorError } from '../platform/errors.ts';
import { type Queryable, sql } from '../platform/postgres/database.ts';
import { readRestores } from './backups/lineage.ts';

/** How far a named export has got. */
export interface ExportCursor {
  readonly name: string;
  /** The filters that it was made with. Under others it would have passed over events that are wanted. */
  readonly selection: string;
  readonly lastEvent: Pick<StoredRecord, 'id' | 'stream'> | null;
  readonly savedAt: string;
  readonly moves: readonly Move[];
}

interface Parts {
  readonly db: Queryable;
  readonly store: ReadableLog;
}

export function readCursors(db: Queryable): Promise<ExportCursor[]> {
  return db.query(sql`
    select name, selection, last_event as "lastEvent", saved_at as "savedAt", moves from export_cursors order by name`);
}

export async function saveCursor(db: Queryable, cursor: ExportCursor): Promise<void> {
  const { name, selection, lastEvent, savedAt, moves } = cursor;
  await db.query(sql`
    insert into export_cursors values (${name}, ${selection}, ${lastEvent}, ${savedAt}, ${JSON.stringify(moves)})
    on conflict (name) do update
    set selection = excluded.selection, last_event = excluded.last_event, saved_at = excluded.saved_at, moves = excluded.moves`);
}

export async function dropCursor(db: Queryable, name: string): Promise<boolean> {
  return (await db.query(sql`delete from export_cursors where name = ${name} returning name`)).length > 0;
}

/** A restore kept the beginning of a log that had been exported further. What was written since is later than both. */
async function endOfKeptHistory({ db, store }: Parts, { name, savedAt }: ExportCursor): Promise<Position> {
  const restore = (await readRestores(db)).at(-1);
  if (!restore) throw new OperatorError(`The cursor "${name}" is at an event that the log does not have.`);
  const boundary = Math.min(Date.parse(savedAt), Date.parse(restore.restoredAt));
  let end = START;
  for await (const records of scan(store, START, await store.head())) {
    for (const { stream, metadata, position } of records) {
      if (stream !== Log.STREAM && Date.parse(String(metadata.importedAt ?? metadata.time)) > boundary)
        return end;
      end = position;
    }
  }
  return end;
}

/** Where the cursor stands in this store. `isAhead`: it has delivered events that a restore has since taken out. */
export async function locate(
  parts: Parts,
  cursor: ExportCursor,
): Promise<{ position: Position; isAhead: boolean }> {
  const { lastEvent } = cursor;
  if (!lastEvent) return { position: START, isAhead: false };
  const records = await parts.store.readStream(lastEvent.stream);
  // A store that was started before the restore has a first event of its own.
  const record = records.find(({ id, stream }) => id === lastEvent.id || stream === Log.STREAM);
  return { position: record?.position ?? (await endOfKeptHistory(parts, cursor)), isAhead: !record };
}
