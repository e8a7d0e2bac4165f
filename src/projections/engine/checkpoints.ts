import pg from 'pg';
import type { Position } from '../../eventstore/store.ts';
import { errorCode, Unavailable } from '../../platform/errors.ts';
import {
  type Database,
  type Queryable,
  READ_SCHEMA,
  raw,
  type Sql,
  sql,
} from '../../platform/postgres/database.ts';
import { lookupOne } from '../../platform/postgres/lookup.ts';
import { wakeOthers } from '../../platform/postgres/wakeups.ts';
import type { Halt } from './faults.ts';
import { literal, tablesIn, tablesOf, versionOfGroup } from './layout.ts';
import { CORE, type ProjectionGroup } from './projection.ts';

export const CHECKPOINTS = 'checkpoints';
const LABEL = 'Kith checkpoints, version 1';
const UNDEFINED_TABLE = '42P01';
const checkpoints = raw(`${READ_SCHEMA}.${CHECKPOINTS}`);

export interface Checkpoint {
  readonly position: Position;
  readonly eventCount: number;
}

/** Anything that follows the log: a group or a reactor. */
export interface Follower {
  readonly name: string;
  readonly position: Position;
  readonly halt: Halt | null;
}

export interface GroupState extends Follower, Checkpoint {
  /** Stands for the versions of all its projections. */
  readonly version: string;
  /** None of its tables has been dropped. */
  readonly isWhole: boolean;
}

type Stored<State> = Omit<State, 'position'> & { position: string };

/** Another runner has moved the checkpoint, or another release has taken the group over. */
export class Overtaken extends Unavailable {}

export async function hasCheckpointTable(db: Queryable): Promise<boolean> {
  return (await tablesIn(db, READ_SCHEMA)).get(CHECKPOINTS) === LABEL;
}

export async function ensureCheckpointTable(db: Queryable): Promise<void> {
  if (await hasCheckpointTable(db)) return;
  await db.query(sql`
    create schema if not exists ${raw(READ_SCHEMA)};
    drop table if exists ${checkpoints};
    create table ${checkpoints} (
      name text primary key, position numeric not null, event_count bigint not null, halt jsonb,
      version text not null, tables text[] not null);
    comment on table ${checkpoints} is ${literal(LABEL)}`);
}

/** Gives none if their table has been dropped. */
export async function readCheckpoints(db: Queryable): Promise<GroupState[]> {
  try {
    const rows = await db.query<Stored<GroupState>>(sql`
      select name, position, event_count as "eventCount", halt, version, not exists (
        select from unnest(tables) own where to_regclass(${READ_SCHEMA}::text || '.' || own) is null
      ) as "isWhole"
      from ${checkpoints} order by name`);
    return rows.map((row) => ({ ...row, position: BigInt(row.position) }));
  } catch (error) {
    if (errorCode(error) === UNDEFINED_TABLE) return [];
    throw error;
  }
}

export async function findCheckpoint(db: Queryable, group: string): Promise<GroupState | undefined> {
  return (await readCheckpoints(db)).find(({ name }) => name === group);
}

export async function readCheckpoint(db: Queryable, group: string): Promise<GroupState> {
  const checkpoint = await findCheckpoint(db, group);
  if (!checkpoint) throw new Unavailable(`The read models of ${group} are missing.`);
  return checkpoint;
}

const positionOf = lookupOne<{ group: string }, { position: string }>(
  { group: 'text' },
  ({ group }) => sql`select position from ${checkpoints} where name = ${group}`,
);

/** Cheap enough for every request. */
export async function readPosition(db: Queryable, group: string): Promise<Position> {
  return BigInt((await positionOf(db, { group }))?.position ?? 0);
}

export async function readReactorCheckpoints(db: Queryable): Promise<Follower[]> {
  const rows = await db.query<Stored<Follower>>(
    sql`select name, position, halt from reactor_checkpoints order by name`,
  );
  return rows.map((row) => ({ ...row, position: BigInt(row.position) }));
}

/** Keeps the group's runner waiting until the transaction ends. */
export async function holdCheckpoint(tx: Queryable, group: string): Promise<void> {
  await tx.query(sql`select from ${checkpoints} where name = ${group} for update`);
}

/** Commits the changes, but only from the checkpoint and version that the runner knows, which fences off any other. */
export async function moveCheckpoint(
  db: Database,
  { name, version, position }: GroupState,
  to: Checkpoint,
  changes: readonly Sql[] = [],
): Promise<void> {
  // The commit is already on its way, so a stale runner must fail here: it sets a version that cannot be null.
  const move = sql`
    insert into ${checkpoints} as stored (name, position, event_count, version, tables)
    values (${name}, ${to.position}, ${to.eventCount}, (select ${version}::text from ${checkpoints} where name = ${name}), '{}')
    on conflict (name) do update set position = excluded.position, event_count = excluded.event_count, halt = null,
      version = case when stored.position = ${position} and stored.version = excluded.version then stored.version end
    returning ${name === CORE ? wakeOthers(CORE, sql`position`) : sql`name`}`;
  // What a crash takes from a trailing group is applied again, so its commits need not wait for the disk.
  const asyncCommit = name === CORE ? [] : [sql`set local synchronous_commit = off`];
  // The checkpoint comes first: a runner that waits for a swap must hold no table that the swap needs.
  await db.atomically([...asyncCommit, move, ...changes]).catch((error: unknown) => {
    const isFencedOff = error instanceof pg.DatabaseError && error.table === CHECKPOINTS;
    throw isFencedOff ? new Overtaken(`Another runner has moved ${name}.`) : error;
  });
}

export async function recordHalt(
  db: Queryable,
  { name, version, position }: GroupState,
  halt: Halt,
): Promise<void> {
  await db.query(sql`
    update ${checkpoints} set halt = ${halt}
    where name = ${name} and position = ${position} and version = ${version}`);
}

const tableNames = (group: ProjectionGroup): string[] => tablesOf(group.projections).map(({ name }) => name);

/** From now on only runners of this release can move the group. */
export async function claimCheckpoint(db: Queryable, group: ProjectionGroup): Promise<void> {
  await db.query(sql`
    update ${checkpoints} set version = ${versionOfGroup(group)}, tables = ${tableNames(group)}
    where name = ${group.name}`);
}

export async function setCheckpoint(
  tx: Queryable,
  group: ProjectionGroup,
  at: Checkpoint,
  halt: Halt | null,
): Promise<void> {
  await tx.query(sql`
    insert into ${checkpoints} (name, position, event_count, halt, version, tables)
    values (${group.name}, ${at.position}, ${at.eventCount}, ${halt}, ${versionOfGroup(group)}, ${tableNames(group)})
    on conflict (name) do update set position = excluded.position, event_count = excluded.event_count,
      halt = excluded.halt, version = excluded.version, tables = excluded.tables`);
}

export async function forgetCheckpoint(db: Queryable, group: string): Promise<void> {
  await db.query(sql`delete from ${checkpoints} where name = ${group}`);
}
