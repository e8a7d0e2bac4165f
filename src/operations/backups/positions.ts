import { PostgresEventStore } from '../../eventstore/postgres.ts';
import { type Position, type ReadableLog, START } from '../../eventstore/store.ts';
import { type Queryable, sql } from '../../platform/postgres/database.ts';
import type { DurableData, Summary } from './format.ts';
import { becomeNewInstance, instanceOf, readRestores } from './lineage.ts';

// A restored store uses positions again, for other events. Those shown outside are therefore moved up by an
// offset that grows with the time of the restore, far faster than any log.

interface Shift {
  readonly kept: Position;
  readonly offset: bigint;
}

/** For either store it begins with the digits of the time, so padded positions sort as text across a move. */
function offsetAt(store: ReadableLog, now: Date): bigint {
  const microseconds = BigInt(now.getTime()) * 1000n;
  return store instanceof PostgresEventStore ? microseconds : microseconds * 10n ** 24n;
}

/** No position that is shown for this store is longer, whatever restores there are before the year 2200. */
export const mostDigitsOf = (store: ReadableLog): number => (store instanceof PostgresEventStore ? 16 : 40);

/** Postgres numbers events 1, 2, 3, so those from another Postgres log keep their positions. */
export function shiftAfterRestore(store: ReadableLog, { counts, head }: Summary, now: Date): Shift {
  const keepsPositions =
    store instanceof PostgresEventStore && (head === undefined || head === String(counts.events));
  return { kept: keepsPositions ? BigInt(counts.events) : START, offset: offsetAt(store, now) };
}

/** A log that was put back by other means is a restore too: its positions are used again, and its mirror is ahead. */
export async function noteOlderLog(
  { db, store }: Pick<DurableData, 'db' | 'store'>,
  logId: string,
  now: Date,
): Promise<void> {
  await becomeNewInstance(db, {
    now,
    sourceId: instanceOf({ logId, restores: await readRestores(db) }),
    sourceTime: new Date(0).toISOString(),
    positions: { kept: await store.head(), offset: offsetAt(store, now) },
    isSettled: true,
  });
}

export interface PublicPositions {
  show(position: Position): string;
  /** Nothing for a position from history that a restore has replaced. */
  read(shown: bigint): Position | undefined;
  /** The last position that the latest restore left as it was. */
  readonly lastKept: Position;
}

export async function publicPositions(db: Queryable): Promise<PublicPositions> {
  const rows = await db.query<{ kept: string; shift: string }>(sql`
    select kept_position as kept, position_offset as shift from restores
    where kept_position is not null order by ordinal desc`);
  const shifts = rows.map(({ kept, shift }): Shift => ({ kept: BigInt(kept), offset: BigInt(shift) }));
  const shifted = (position: Position): bigint =>
    position + (shifts.find(({ kept }) => position > kept)?.offset ?? 0n);
  return {
    show: (position) => String(shifted(position)),
    read: (shown) =>
      [...shifts.map(({ offset }) => shown - offset), shown].find(
        (position) => position >= START && shifted(position) === shown,
      ),
    lastKept: shifts[0]?.kept ?? START,
  };
}
