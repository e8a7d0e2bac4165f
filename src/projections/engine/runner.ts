import type { Recorded } from '../../domain/events.ts';
import { decode } from '../../eventstore/codec.ts';
import type { EventStore, StoredRecord } from '../../eventstore/store.ts';
import type { Vault } from '../../eventstore/vault/vault.ts';
import { keepRunning, type Stoppable } from '../../platform/background.ts';
import { whileLeading } from '../../platform/connection.ts';
import { type Database, sql } from '../../platform/database.ts';
import { errorMessage, isOutage } from '../../platform/errors.ts';
import type { Logger } from '../../platform/logger.ts';
import { wakeOthers } from '../../platform/wakeups.ts';
import type { CoreProgress } from '../core-progress.ts';
import { type Checkpoint, moveCheckpoint, Overtaken, readCheckpoint, recordHalt } from './checkpoints.ts';
import { CORE, project, type Track } from './projection.ts';

export interface RunnerParts {
  readonly db: Database;
  readonly store: EventStore;
  readonly vault: Vault;
  readonly core: CoreProgress;
  readonly logger: Logger;
}

type Entry = Pick<StoredRecord, 'id' | 'type' | 'stream' | 'position'>;

interface Source<Item extends Entry> {
  batchesAfter(position: bigint, signal: AbortSignal): AsyncIterable<Item[]>;
  toEvents(batch: Item[]): Promise<Recorded[]>;
}

async function follow<Item extends Entry>(
  { db, core }: RunnerParts,
  track: Track,
  source: Source<Item>,
  signal: AbortSignal,
): Promise<void> {
  let checkpoint: Checkpoint = await readCheckpoint(db, track.name);

  async function commit(batch: Item[]): Promise<void> {
    const from = checkpoint;
    const to = {
      position: batch.at(-1)?.position ?? from.position,
      eventCount: from.eventCount + batch.length,
    };
    const events = await source.toEvents(batch);
    await db.transaction((tx) =>
      Promise.all([
        moveCheckpoint(tx, track.name, from, to),
        track.name === CORE && tx.query(sql`select ${wakeOthers(CORE, sql`${to.position}::text`)}`),
        project(tx, track.projections, events, from.eventCount),
      ]),
    );
    checkpoint = to;
    if (track.name === CORE) core.advanced(from.position, events);
  }

  /** Halves a batch that fails, so that all events before the faulty one still get applied. */
  async function commitOrHalt(batch: Item[]): Promise<void> {
    try {
      await commit(batch);
    } catch (error) {
      const [first] = batch;
      if (!first || isOutage(error) || error instanceof Overtaken) throw error;
      if (batch.length === 1) return halt(first, error);
      await commitOrHalt(batch.slice(0, batch.length / 2));
      await commitOrHalt(batch.slice(batch.length / 2));
    }
  }

  async function halt({ id, type, stream, position }: Entry, cause: unknown): Promise<never> {
    const reason = errorMessage(cause);
    await recordHalt(db, track.name, checkpoint, {
      eventId: id,
      type,
      stream,
      position: String(position),
      reason,
    });
    await core.refresh();
    throw new Error(`${track.name} is halted at event ${id} (${type} in ${stream}): ${reason}`, { cause });
  }

  for await (const batch of source.batchesAfter(checkpoint.position, signal)) await commitOrHalt(batch);
}

/** Keeps a track up to date. The core follows the log; every other track follows the core. */
export function runTrack(parts: RunnerParts, track: Track): Stoppable {
  const { db, store, vault, core, logger } = parts;
  const theLog: Source<StoredRecord> = {
    batchesAfter: (position, signal) => store.follow(position, signal),
    toEvents: (records) => decode(records, vault.keys),
  };
  const theCore: Source<Recorded> = {
    batchesAfter: (position, signal) => core.follow(position, signal),
    toEvents: async (events) => events,
  };
  return keepRunning(`projecting ${track.name}`, logger, (stopped) =>
    whileLeading(db.url, `project ${track.name}`, stopped, (signal) =>
      track.name === CORE ? follow(parts, track, theLog, signal) : follow(parts, track, theCore, signal),
    ),
  );
}
