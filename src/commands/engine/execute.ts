import type { DomainEvent } from '../../domain/events.ts';
import { derivedId } from '../../domain/ids.ts';
import { type Aggregate, fold } from '../../domain/schema.ts';
import type { Loaded } from '../../eventstore/aggregates.ts';
import { decode, encode } from '../../eventstore/codec.ts';
import {
  type EventStore,
  NO_STREAM,
  type Position,
  START,
  WRITABLE_LOG,
  WrongRevision,
} from '../../eventstore/store.ts';
import { Unavailable } from '../../platform/errors.ts';
import type { Services } from '../../services.ts';
import type { AnyCommand } from './command.ts';
import { refuseListedWords } from './word-lists.ts';

export interface Outcome<State, Event> {
  /** After the command. */
  readonly state: State;
  /** What the command added. Empty if there was nothing to change. */
  readonly events: readonly Event[];
}

type Decide<State, Event> = (loaded: Loaded<State>) => Event[] | Promise<Event[]>;

// Only another process can win a race, and each that is lost means that a rival got through.
const ATTEMPTS = 500;
const LONGEST_QUEUE = 2000;

const tooContended = (): Error => new Unavailable('Too many changes are being made to this at once.');
const endOf = ({ tail }: Loaded<unknown>): Position => tail.at(-1)?.position ?? START;

export function requireWritable({ core }: Services): void {
  if (core.trouble) throw new Unavailable(`${core.trouble}, so nothing can be changed for now.`);
}

/** Without `execute`, only for what must be recorded even while the read models are in trouble. */
export function append(services: Services, ...request: Parameters<EventStore['append']>): Promise<Position> {
  return services[WRITABLE_LOG].append(...request).finally(services.metrics.appends.startTimer());
}

/** A stream's state, straight from the log. */
export async function stateOf<State, Event>(
  { aggregates }: Services,
  stream: Aggregate<State, Event>,
): Promise<State> {
  return (await aggregates.load(stream)).state;
}

async function decideAndAppend<State, Event extends DomainEvent>(
  { services, origin, now, since, beforeAppend, check }: AnyCommand,
  stream: Aggregate<State, Event>,
  loaded: Loaded<State>,
  decide: Decide<State, Event>,
): Promise<Outcome<State, Event> & { position: Position }> {
  const { aggregates, vault } = services;
  const { state, tail } = loaded;
  const recent = await aggregates.recordsAfter(tail, since);
  const own = recent.filter(({ metadata }) => metadata.commandId === origin.commandId);
  if (own.length > 0) {
    const events: DomainEvent[] = await decode(own, vault.keys);
    return { state, events: events as Event[], position: own.at(-1)?.position ?? START };
  }

  const events = await decide(loaded);
  if (events.length === 0) return { state, events, position: endOf(loaded) };
  await refuseListedWords(services.settings, events, () => decode(tail.slice(-1), vault.keys));
  await check?.(events);
  const revision = tail.at(-1)?.revision ?? NO_STREAM;
  const idAt = (index: number): string => derivedId(origin.commandId, stream.name, index);
  const [records] = await Promise.all([
    Promise.all(
      events.map((event, index) => encode(event, { id: idAt(index), time: now, origin }, vault.keys)),
    ),
    beforeAppend?.(stream.name, revision + 1),
  ]);
  const position = await append(services, stream.name, revision, records);
  return { state: fold(stream, state, events), events, position };
}

async function carryOut<State, Event extends DomainEvent>(
  command: AnyCommand,
  stream: Aggregate<State, Event>,
  decide: Decide<State, Event>,
  isLikelyNew = false,
): Promise<Outcome<State, Event>> {
  const { aggregates, core, mutex } = command.services;
  if (mutex.queueLength(stream.name) >= LONGEST_QUEUE) throw tooContended();
  // The log alone keeps rivals apart. Queueing spares those in one process the races that they would lose.
  const { position, ...outcome } = await mutex.run(stream.name, async () => {
    for (let attempt = 0; attempt < ATTEMPTS; attempt++) {
      requireWritable(command.services);
      const loaded =
        isLikelyNew && attempt === 0 ? { state: stream.initial, tail: [] } : await aggregates.load(stream);
      try {
        return await decideAndAppend(command, stream, loaded, decide);
      } catch (error) {
        if (!(error instanceof WrongRevision)) throw error;
      }
    }
    throw tooContended();
  });
  await core.shows(position);
  return outcome;
}

/**
 * Loads a stream, decides, appends, and returns once the read models show the result.
 * A command acts on a stream at most once: if it finds its own events there, it is a retry, and done.
 * With `isLikelyNew`, for a decision that always adds to an empty stream, the first attempt skips the loading.
 */
export function execute<State, Event extends DomainEvent>(
  command: AnyCommand,
  stream: Aggregate<State, Event>,
  decide: (state: State) => Event[],
  { isLikelyNew = false } = {},
): Promise<Outcome<State, Event>> {
  return carryOut(command, stream, ({ state }) => decide(state), isLikelyNew);
}

/**
 * For a rule that spans many members, such as who is free. `decide` reads the read models once they show
 * the whole stream, and runs again if any process adds to the stream meanwhile.
 */
export async function executeInTurn(
  command: AnyCommand,
  name: string,
  decide: () => Promise<DomainEvent[]>,
): Promise<void> {
  const stream = { name, initial: null, evolve: (): null => null, lastEventSuffices: true };
  await carryOut<null, DomainEvent>(command, stream, async (loaded) => {
    await command.services.core.shows(endOf(loaded));
    return decide();
  });
}

/** As `execute`, for callers that only need to know whether anything changed. */
export async function changes<State, Event extends DomainEvent>(
  command: AnyCommand,
  stream: Aggregate<State, Event>,
  decide: (state: State) => Event[],
): Promise<boolean> {
  return (await execute(command, stream, decide)).events.length > 0;
}
