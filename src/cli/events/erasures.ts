import pMap from 'p-map';
import { type EventType, erasedBy, eventSchemas, type Recorded } from '../../domain/events.ts';
import { decode, withoutPersonalFields } from '../../eventstore/codec.ts';
import type { Position, StoredRecord } from '../../eventstore/store.ts';
import { publicPositions } from '../../operations/backups/positions.ts';
import { pause } from '../../platform/concurrency/background.ts';
import { OperatorError } from '../../platform/errors.ts';
import { type Queryable, sql } from '../../platform/postgres/database.ts';
import { withDependents } from '../../projections/accounts/closure-queries.ts';
import { readPosition } from '../../projections/engine/checkpoints.ts';
import { CORE } from '../../projections/engine/projection.ts';
import { type Filters, passes } from './filters.ts';

/** A member or an item whose personal fields a copy must drop. */
export interface Erasure {
  readonly id: string;
  readonly kind: 'member' | 'item';
  /** These three are of the event that erased it. */
  readonly type: string;
  readonly position: string;
  readonly time: string;
}

export const ERASURE_COLUMNS: readonly (keyof Erasure)[] = ['id', 'kind', 'type', 'position', 'time'];

const CORE_CHECKS = 50;

const erases = (type: string): boolean =>
  type === 'AccountClosed' || Boolean(eventSchemas[type as EventType]?.erases);

/** Only the read models know what went along with an item, such as a post's comments. */
async function untilCoreShows(db: Queryable, position: Position, signal: AbortSignal): Promise<void> {
  for (let check = 0; (await readPosition(db, CORE)) < position; check++) {
    if (check === CORE_CHECKS)
      throw new OperatorError(
        'The read models are behind the log, so what has been erased is not known yet. Start Kith, and try again.',
      );
    await pause(100, signal);
    signal.throwIfAborted();
  }
}

async function erasedWith(db: Queryable, event: Recorded): Promise<string[]> {
  if (event.type !== 'AccountClosed') return withDependents(db, erasedBy(event));
  const { memberId } = event.data;
  const owned = await db.query<{ id: string }>(sql`select id from vault_keys where owner_id = ${memberId}`);
  return withDependents(db, [memberId, ...owned.map(({ id }) => id)]);
}

/** Of the filters only `since` applies: a copy of some events must hear of their erasure by any other. */
export async function erasuresIn(
  db: Queryable,
  records: readonly StoredRecord[],
  { since }: Filters,
  signal: AbortSignal,
): Promise<Erasure[]> {
  const erasing = records.filter((record) => erases(record.type) && passes(record, { since }));
  const last = erasing.at(-1);
  if (!last) return [];
  await untilCoreShows(db, last.position, signal);
  const positions = await publicPositions(db);

  async function erasuresOf(event: Recorded): Promise<Erasure[]> {
    const { type, time, position } = event;
    const memberId = event.type === 'AccountClosed' ? event.data.memberId : undefined;
    const ids = await erasedWith(db, event);
    return ids.map((id) => ({
      id,
      kind: id === memberId ? 'member' : 'item',
      type,
      position: positions.show(position),
      time,
    }));
  }
  return (await pMap(await decode(erasing, withoutPersonalFields), erasuresOf, { concurrency: 4 })).flat();
}
