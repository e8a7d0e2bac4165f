import { type AnyCommand, newCommand, type Services } from '../../commands/command.ts';
import { type Handlers, handle, type Recorded } from '../../domain/events.ts';
import { Refusal } from '../../domain/refusal.ts';
import type { Position } from '../../eventstore/store.ts';
import { keepRunning, type Stoppable } from '../../platform/background.ts';
import { whileLeading } from '../../platform/connection.ts';
import { onlyRow, type Queryable, sql } from '../../platform/database.ts';
import { errorMessage, isOutage, Unavailable } from '../../platform/errors.ts';
import { derivedId } from '../../platform/ids.ts';
import { enqueue, type JobRequest } from '../../platform/job-queue.ts';

export interface Reaction extends AnyCommand {
  /** The job is added in the transaction that moves the reactor's checkpoint, so exactly once. */
  enqueue(request: JobRequest): void;
}

/**
 * Follows the core and causes side effects. The events of a batch are handled side by side, and after a
 * crash some are handled again: as the same command, which the log then ignores.
 */
export interface Reactor {
  readonly name: string;
  readonly on: Handlers<Reaction, unknown>;
}

/** A checkpoint with no job to add can wait this long, which saves a commit for most batches. */
const SAVE_EVERY_MS = 200;

/** One that a release adds starts where the others stand: it must not act on all of history. */
export async function registerReactors(db: Queryable, reactors: readonly Reactor[]): Promise<void> {
  await db.query(sql`
    insert into reactor_checkpoints (name, position)
    select name, (select coalesce(min(position), 0) from reactor_checkpoints)
    from unnest(${reactors.map(({ name }) => name)}::text[]) name
    on conflict do nothing`);
}

async function reactTo(
  services: Services,
  reactor: Reactor,
  event: Recorded,
  jobs: JobRequest[],
): Promise<void> {
  const { requestId, impersonatorId } = event.metadata;
  const origin = {
    commandId: derivedId(reactor.name, event.id),
    causeId: event.id,
    requestId,
    impersonatorId,
  };
  try {
    await handle(reactor.on, event, {
      ...newCommand(services, undefined, origin),
      enqueue: (job) => jobs.push(job),
    });
  } catch (error) {
    // The world has moved on since the event, and what it called for no longer applies.
    if (error instanceof Refusal) return;
    if (isOutage(error)) throw error;
    const { id: eventId, type, stream, position } = event;
    const halt = { eventId, type, stream, position: String(position), reason: errorMessage(error) };
    await services.db.query(sql`update reactor_checkpoints set halt = ${halt} where name = ${reactor.name}`);
    throw new Error(`${reactor.name} is halted at event ${eventId} (${type} in ${stream})`, { cause: error });
  }
}

async function follow(services: Services, reactor: Reactor, signal: AbortSignal): Promise<void> {
  const { db, core } = services;
  const stored = await onlyRow<{ position: string }>(
    db,
    sql`select position from reactor_checkpoints where name = ${reactor.name}`,
  );
  let saved: Position = BigInt(stored.position);

  async function save(position: Position, jobs: readonly JobRequest[]): Promise<void> {
    const move = async (tx: Queryable): Promise<void> => {
      const moved = await tx.query(sql`
        update reactor_checkpoints set position = ${position}, halt = null
        where name = ${reactor.name} and position = ${saved} returning name`);
      // A leader that has lost its connection may finish a batch after its successor has begun.
      if (moved.length === 0) throw new Unavailable(`Another process has moved the reactor ${reactor.name}.`);
    };
    if (jobs.length === 0) await move(db);
    else await db.transaction((tx) => Promise.all([move(tx), enqueue(tx, jobs)]));
    saved = position;
  }

  let savedAt = 0;
  for await (const events of core.follow(saved, signal)) {
    const jobs: JobRequest[] = [];
    const concerning = events.filter(({ type }) => type in reactor.on);
    await Promise.all(concerning.map((event) => reactTo(services, reactor, event, jobs)));

    const position = events.at(-1)?.position ?? saved;
    const saveIn = savedAt + SAVE_EVERY_MS - performance.now();
    if (jobs.length > 0 || saveIn <= 0 || !(await core.reaches(position + 1n, saveIn, signal))) {
      await save(position, jobs);
      savedAt = performance.now();
    }
  }
}

export function runReactor(services: Services, reactor: Reactor): Stoppable {
  return keepRunning(`the reactor ${reactor.name}`, services.logger, (stopped) =>
    whileLeading(services.db.url, `react ${reactor.name}`, stopped, (signal) =>
      follow(services, reactor, signal),
    ),
  );
}

/** The position that every reactor has passed. */
export async function reactedUpTo(db: Queryable): Promise<Position> {
  const slowest = await onlyRow<{ position: string }>(
    db,
    sql`select min(position) as position from reactor_checkpoints`,
  );
  return BigInt(slowest.position);
}
