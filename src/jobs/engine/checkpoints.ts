import type { Position } from '../../eventstore/store.ts';
import { batched } from '../../platform/concurrency/batched.ts';
import { Unavailable } from '../../platform/errors.ts';
import { type Database, onlyRow, type Queryable, sql } from '../../platform/postgres/database.ts';
import { enqueue, type JobRequest } from '../../platform/queue/queue.ts';

interface Move {
  readonly name: string;
  readonly from: Position;
  readonly to: Position;
}

/** One that a release adds starts at the head of the log: it must not act on history. A retired one is forgotten. */
export async function registerReactors(
  db: Queryable,
  reactors: readonly { name: string; isRepeatable?: boolean }[],
  head: Position,
): Promise<void> {
  const names = reactors.map(({ name }) => name);
  const repeatable = reactors.filter(({ isRepeatable }) => isRepeatable).map(({ name }) => name);
  await db.query(sql`
    with retired as (delete from reactor_checkpoints where name <> all(${names}))
    insert into reactor_checkpoints (name, position) 
    select name, least(${head}, case when name = any(${repeatable}) then (select min(position) from reactor_checkpoints) end)
    from unnest(${names}::text[]) name
    on conflict do nothing`);
}

/** The position that every reactor has passed. */
export async function reactedUpTo(db: Queryable): Promise<Position> {
  const slowest = await onlyRow<{ position: string }>(
    db,
    sql`select min(position) as position from reactor_checkpoints`,
  );
  return BigInt(slowest.position);
}

export async function recordHalt(db: Queryable, name: string, halt: object): Promise<void> {
  await db.query(sql`update reactor_checkpoints set halt = ${halt} where name = ${name}`);
}

async function moveAll(db: Queryable, moves: readonly Move[]): Promise<boolean[]> {
  const rows = moves.map(({ name, from, to }) => ({ name, before: String(from), after: String(to) }));
  const moved = await db.query<{ name: string }>(sql`
    update reactor_checkpoints stored set position = move.after, halt = null
    from json_to_recordset(${JSON.stringify(rows)}) as move(name text, before numeric, after numeric)
    where stored.name = move.name and stored.position = move.before returning stored.name`);
  return moves.map(({ name }) => moved.some((row) => row.name === name));
}

/** How far each reactor has got. */
export class Checkpoints {
  readonly #db: Database;
  readonly #moveWithOthers = batched((moves: Move[]) => moveAll(this.#db, moves));

  constructor(db: Database) {
    this.#db = db;
  }

  async read(name: string): Promise<Position> {
    const stored = await onlyRow<{ position: string }>(
      this.#db,
      sql`select position from reactor_checkpoints where name = ${name}`,
    );
    return BigInt(stored.position);
  }

  /** Adds the jobs in the same transaction. A leader that has lost its lock halfway through a batch is refused. */
  async move(move: Move, jobs: readonly JobRequest[]): Promise<void> {
    const requireMoved = (hasMoved: boolean | undefined): void => {
      if (!hasMoved) throw new Unavailable(`Another process has moved the reactor ${move.name}.`);
    };
    if (jobs.length === 0) return requireMoved(await this.#moveWithOthers(move));
    await this.#db.transaction(async (tx) => {
      const [[hasMoved]] = await Promise.all([moveAll(tx, [move]), enqueue(tx, jobs)]);
      requireMoved(hasMoved);
    });
  }
}
