import { pause } from '../../platform/concurrency/background.ts';
import { errorCode, OperatorError } from '../../platform/errors.ts';
import {
  type Database,
  join,
  type Queryable,
  READ_SCHEMA,
  raw,
  sql,
} from '../../platform/postgres/database.ts';
import { identifier, tablesIn } from './layout.ts';

// Readers queue behind a waiting lock, and one that holds a second table deadlocks with it. Giving up
// well within Postgres's deadlock_timeout of one second means that the reader is never the victim.
const FIRST_TIMEOUT_MS = 30;
const LONGEST_TIMEOUT_MS = 500;
/** Long enough for Postgres to cancel an autovacuum that is in the way. */
const HARMLESS_WAIT_MS = 2000;
const GAVE_WAY = /^(55P03|57014|40P01)$/;
const HAS_DEPENDENTS = '2BP01';

/** Takes tables away from their readers until the transaction ends, and drops them. */
export type DropLive = () => Promise<void>;

interface Replacement {
  /** The names of tables in the live schema. Some may not exist. */
  readonly tables: readonly string[];
  /** Where tables of the same names wait to take their place. */
  readonly successorsIn?: string;
  readonly signal?: AbortSignal;
}

/** Drops tables, and refuses if someone has built on them. */
export async function dropTables(tx: Queryable, schema: string, names: readonly string[]): Promise<void> {
  if (names.length === 0) return;
  await tx
    .query(sql`drop table ${join(names.map((name) => identifier(schema, name)))}`)
    .catch((error: unknown) => {
      if (errorCode(error) !== HAS_DEPENDENTS) throw error;
      const { detail } = error as { detail?: string };
      throw new OperatorError(
        `Tables in ${schema} cannot be replaced while something depends on them: ${detail}.`,
      );
    });
}

async function lock(
  tx: Queryable,
  schema: string,
  names: readonly string[],
  mode: string,
  ms: number,
): Promise<void> {
  if (names.length === 0) return;
  await tx.query(raw(`set local statement_timeout = ${ms}`));
  await tx.query(sql`lock table ${join(names.map((name) => identifier(schema, name)))} in ${raw(mode)} mode`);
  await tx.query(sql`set local statement_timeout to default`);
}

/** Which table must be locked first depends on what is being read, so each attempt starts with another. */
function rotated(names: readonly string[], turns: number): string[] {
  const start = turns % names.length;
  return [...names.slice(start), ...names.slice(0, start)];
}

/** Runs a transaction that drops live tables, again and again until their readers leave it a gap. */
export async function betweenReaders(
  db: Database,
  { tables, successorsIn, signal = new AbortController().signal }: Replacement,
  work: (tx: Queryable, dropLive: DropLive) => Promise<void>,
): Promise<void> {
  for (let attempt = 0; ; attempt++) {
    signal.throwIfAborted();
    const timeoutMs = Math.min(FIRST_TIMEOUT_MS + 10 * attempt, LONGEST_TIMEOUT_MS);
    try {
      return await db.transaction(async (tx) => {
        const existing = await tablesIn(tx, READ_SCHEMA);
        const live = rotated(tables, attempt).filter((name) => existing.has(name));
        // This mode lets reads and writes pass. It only gets vacuums out of the way beforehand.
        await lock(tx, READ_SCHEMA, live, 'share update exclusive', HARMLESS_WAIT_MS);
        if (successorsIn) await lock(tx, successorsIn, tables, 'share update exclusive', HARMLESS_WAIT_MS);
        await work(tx, async () => {
          await lock(tx, READ_SCHEMA, live, 'access exclusive', timeoutMs);
          await dropTables(tx, READ_SCHEMA, live);
        });
      });
    } catch (error) {
      if (!GAVE_WAY.test(errorCode(error) ?? '')) throw error;
      await pause(3 * timeoutMs, signal);
    }
  }
}
