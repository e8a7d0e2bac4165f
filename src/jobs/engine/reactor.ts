import { type AnyCommand, newCommand } from '../../commands/engine/command.ts';
import { type Handlers, handle, type Recorded } from '../../domain/events.ts';
import { derivedId } from '../../domain/ids.ts';
import { Refusal } from '../../domain/refusal.ts';
import { keepRunning, type Stoppable } from '../../platform/concurrency/background.ts';
import { errorMessage, isOutage } from '../../platform/errors.ts';
import { whileLeading } from '../../platform/postgres/connection.ts';
import type { JobRequest } from '../../platform/queue/queue.ts';
import type { Services } from '../../services.ts';
import { Checkpoints, recordHalt } from './checkpoints.ts';

export interface ReactorCommand extends AnyCommand {
  /** The job is added in the transaction that moves the reactor's checkpoint, so exactly once. */
  enqueue(request: JobRequest): void;
}

export type ReactorHandlers = Handlers<ReactorCommand, unknown>;

/**
 * Follows the core and causes side effects. The events of a batch are handled side by side, and after a
 * crash some are handled again: as the same command, which the log then ignores. Imported events are
 * history, and reach no reactor.
 */
export interface Reactor {
  readonly name: string;
  /** Handling an event again does no harm, so when it is new it starts where the slowest reactor stands. */
  readonly isRepeatable?: boolean;
  readonly on: readonly ReactorHandlers[];
}

/** A checkpoint with no job to add waits for the next of these beats, when all that are waiting share a commit. */
const SAVE_EVERY_MS = 100;

const nextBeat = (): number => Math.ceil(performance.now() / SAVE_EVERY_MS) * SAVE_EVERY_MS;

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
    const context: ReactorCommand = Object.assign(
      newCommand(services, undefined, origin, { since: event.position }),
      {
        enqueue: (job: JobRequest) => void jobs.push(job),
      },
    );
    await Promise.all(handle<ReactorCommand, unknown, unknown>(reactor.on, event, context));
  } catch (error) {
    // The world has moved on since the event, and what it called for no longer applies.
    if (error instanceof Refusal) return;
    if (isOutage(error)) throw error;
    const { id: eventId, type, stream, position } = event;
    const halt = { eventId, type, stream, position: String(position), reason: errorMessage(error) };
    await recordHalt(services.db, reactor.name, halt);
    throw new Error(`${reactor.name} is halted at event ${eventId} (${type} in ${stream})`, { cause: error });
  }
}

async function follow(
  services: Services,
  reactor: Reactor,
  checkpoints: Checkpoints,
  signal: AbortSignal,
): Promise<void> {
  const { core } = services;
  let saved = await checkpoints.read(reactor.name);
  let saveAt: number | undefined;
  for await (const events of core.follow(saved, signal)) {
    const jobs: JobRequest[] = [];
    const concerning = events.filter(
      ({ type, metadata }) => !metadata.importedAt && reactor.on.some((handlers) => type in handlers),
    );
    await Promise.all(concerning.map((event) => reactTo(services, reactor, event, jobs)));

    const position = events.at(-1)?.position ?? saved;
    saveAt ??= nextBeat();
    const saveIn = saveAt - performance.now();
    if (jobs.length === 0 && saveIn > 0 && (await core.reaches(position + 1n, saveIn, signal))) continue;
    await checkpoints.move({ name: reactor.name, from: saved, to: position }, jobs);
    saved = position;
    saveAt = undefined;
  }
}

export function runReactors(services: Services, reactors: readonly Reactor[]): Stoppable {
  const { db, logger } = services;
  const checkpoints = new Checkpoints(db);
  const running = reactors.map((reactor) =>
    keepRunning(`the reactor ${reactor.name}`, logger, (stopped) =>
      whileLeading(db.url, `react ${reactor.name}`, stopped, (signal) =>
        follow(services, reactor, checkpoints, signal),
      ),
    ),
  );
  return { stop: async () => void (await Promise.all(running.map((each) => each.stop()))) };
}
