import type { Position } from '../../eventstore/store.ts';
import { type Queryable, sql } from '../../platform/database.ts';

/** The event that a track cannot get past. */
export interface Halt {
  readonly eventId: string;
  readonly type: string;
  readonly stream: string;
  readonly position: string;
  readonly reason: string;
}

export interface Checkpoint {
  readonly position: Position;
  readonly eventCount: number;
}

export type TrackState = Checkpoint & { readonly name: string; readonly halt: Halt | null };

/** Another runner has moved the checkpoint. */
export class Overtaken extends Error {}

export async function readCheckpoints(db: Queryable): Promise<TrackState[]> {
  const rows = await db.query<Omit<TrackState, 'position'> & { position: string }>(
    sql`select name, position, event_count as "eventCount", halt from checkpoints order by name`,
  );
  return rows.map((row) => ({ ...row, position: BigInt(row.position) }));
}

export async function readCheckpoint(db: Queryable, track: string): Promise<TrackState> {
  const checkpoint = (await readCheckpoints(db)).find(({ name }) => name === track);
  if (!checkpoint) throw new Error(`There is no checkpoint for ${track}.`);
  return checkpoint;
}

/** Succeeds only from the checkpoint that the runner knows, which fences off any second runner. */
export async function moveCheckpoint(
  tx: Queryable,
  track: string,
  from: Checkpoint,
  to: Checkpoint,
): Promise<void> {
  const moved = await tx.query(sql`
    update checkpoints set position = ${to.position}, event_count = ${to.eventCount}, halt = null
    where name = ${track} and position = ${from.position}
    returning name`);
  if (moved.length === 0) throw new Overtaken(`Another runner has moved ${track}.`);
}

export async function recordHalt(db: Queryable, track: string, at: Checkpoint, halt: Halt): Promise<void> {
  await db.query(
    sql`update checkpoints set halt = ${halt} where name = ${track} and position = ${at.position}`,
  );
}
