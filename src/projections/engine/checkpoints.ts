import type { Position } from '../../eventstore/store.ts';
import { type Queryable, READ_SCHEMA, raw, sql } from '../../platform/database.ts';
import { errorCode, Unavailable } from '../../platform/errors.ts';
import { lookupOne } from '../../platform/lookup.ts';
import { wakeOthers } from '../../platform/wakeups.ts';
import type { Halt } from './faults.ts';
import { literal, tablesIn, tablesOf, versionOfTrack } from './layout.ts';
import { CORE, type Track } from './projection.ts';

export const CHECKPOINTS = 'checkpoints';
const LABEL = 'Kith checkpoints, version 1';
const UNDEFINED_TABLE = '42P01';
const checkpoints = raw(`${READ_SCHEMA}.${CHECKPOINTS}`);

export interface Checkpoint {
  readonly position: Position;
  readonly eventCount: number;
}

/** Anything that follows the log: a track or a reactor. */
export interface Follower {
  readonly name: string;
  readonly position: Position;
  readonly halt: Halt | null;
}

export interface TrackState extends Follower, Checkpoint {
  /** Stands for the versions of all its projections. */
  readonly version: string;
  /** None of its tables has been dropped. */
  readonly isWhole: boolean;
}

type Stored<State> = Omit<State, 'position'> & { position: string };

/** Another runner has moved the checkpoint, or another release has taken the track over. */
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
export async function readCheckpoints(db: Queryable): Promise<TrackState[]> {
  try {
    const rows = await db.query<Stored<TrackState>>(sql`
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

export async function findCheckpoint(db: Queryable, track: string): Promise<TrackState | undefined> {
  return (await readCheckpoints(db)).find(({ name }) => name === track);
}

export async function readCheckpoint(db: Queryable, track: string): Promise<TrackState> {
  const checkpoint = await findCheckpoint(db, track);
  if (!checkpoint) throw new Unavailable(`The read models of ${track} are missing.`);
  return checkpoint;
}

const positionOf = lookupOne<{ track: string }, { position: string }>(
  { track: 'text' },
  ({ track }) => sql`select position from ${checkpoints} where name = ${track}`,
);

/** Cheap enough for every request. */
export async function readPosition(db: Queryable, track: string): Promise<Position> {
  return BigInt((await positionOf(db, { track }))?.position ?? 0);
}

export async function readReactorCheckpoints(db: Queryable): Promise<Follower[]> {
  const rows = await db.query<Stored<Follower>>(
    sql`select name, position, halt from reactor_checkpoints order by name`,
  );
  return rows.map((row) => ({ ...row, position: BigInt(row.position) }));
}

/** Keeps the track's runner waiting until the transaction ends. */
export async function holdCheckpoint(tx: Queryable, track: string): Promise<void> {
  await tx.query(sql`select from ${checkpoints} where name = ${track} for update`);
}

/** Succeeds only from the checkpoint and version that the runner knows, which fences off any other. */
export async function moveCheckpoint(
  tx: Queryable,
  { name, version, position }: TrackState,
  to: Checkpoint,
): Promise<void> {
  const moved = await tx.query(sql`
    update ${checkpoints} set position = ${to.position}, event_count = ${to.eventCount}, halt = null
    where name = ${name} and position = ${position} and version = ${version}
    returning ${name === CORE ? wakeOthers(CORE, sql`position`) : sql`name`}`);
  if (moved.length === 0) throw new Overtaken(`Another runner has moved ${name}.`);
}

export async function recordHalt(
  db: Queryable,
  { name, version, position }: TrackState,
  halt: Halt,
): Promise<void> {
  await db.query(sql`
    update ${checkpoints} set halt = ${halt}
    where name = ${name} and position = ${position} and version = ${version}`);
}

const tableNames = (track: Track): string[] => tablesOf(track.projections).map(({ name }) => name);

/** From now on only runners of this release can move the track. */
export async function claimCheckpoint(db: Queryable, track: Track): Promise<void> {
  await db.query(sql`
    update ${checkpoints} set version = ${versionOfTrack(track)}, tables = ${tableNames(track)}
    where name = ${track.name}`);
}

export async function setCheckpoint(
  tx: Queryable,
  track: Track,
  at: Checkpoint,
  halt: Halt | null,
): Promise<void> {
  await tx.query(sql`
    insert into ${checkpoints} (name, position, event_count, halt, version, tables)
    values (${track.name}, ${at.position}, ${at.eventCount}, ${halt}, ${versionOfTrack(track)}, ${tableNames(track)})
    on conflict (name) do update set position = excluded.position, event_count = excluded.event_count,
      halt = excluded.halt, version = excluded.version, tables = excluded.tables`);
}

export async function forgetCheckpoint(db: Queryable, track: string): Promise<void> {
  await db.query(sql`delete from ${checkpoints} where name = ${track}`);
}
