import type { DomainEvent, Recorded } from '../domain/events.ts';
import type { Aggregate } from '../domain/schema.ts';
import { decode, encode } from '../eventstore/codec.ts';
import { NO_STREAM, START, WrongRevision } from '../eventstore/store.ts';
import { Unavailable } from '../platform/errors.ts';
import { derivedId } from '../platform/ids.ts';
import type { AnyCommand, Services } from './command.ts';

export interface Outcome<State, Event> {
  /** After the command. */
  readonly state: State;
  /** What the command added. Empty if there was nothing to change. */
  readonly events: readonly Event[];
}

// Each lost race means that someone else's command got through, so this many rivals can all succeed.
const ATTEMPTS = 50;

async function load<State, Event>(
  { store, vault }: Services,
  stream: Aggregate<State, Event>,
): Promise<Recorded[]> {
  if (!stream.lastEventSuffices) return decode(await store.readStream(stream.name), vault.keys);
  const last = await store.lastOfStream(stream.name);
  return decode(last ? [last] : [], vault.keys);
}

function fold<State, Event>(
  stream: Aggregate<State, Event>,
  state: State,
  events: readonly unknown[],
): State {
  return (events as Event[]).reduce((before, event) => stream.evolve(before, event), state);
}

export function requireWritable({ core }: Services): void {
  if (core.trouble) throw new Unavailable(`${core.trouble}, so nothing can be changed for now.`);
}

/** A stream's state, straight from the log. */
export async function stateOf<State, Event>(
  services: Services,
  stream: Aggregate<State, Event>,
): Promise<State> {
  return fold(stream, stream.initial, await load(services, stream));
}

/**
 * Loads a stream, decides, appends, and returns once the read models show the result.
 * A command acts on a stream at most once: if it finds its own events there, it is a retry, and done.
 * With `isLikelyNew`, for a decision that always adds to an empty stream, the first attempt skips the loading.
 */
export async function execute<State, Event extends DomainEvent>(
  { services, origin, now }: AnyCommand,
  stream: Aggregate<State, Event>,
  decide: (state: State) => Event[],
  { isLikelyNew = false } = {},
): Promise<Outcome<State, Event>> {
  const { store, vault, core } = services;
  requireWritable(services);

  for (let attempt = 0; attempt < ATTEMPTS; attempt++) {
    const history = isLikelyNew && attempt === 0 ? [] : await load(services, stream);
    const state = fold(stream, stream.initial, history);
    const doneBefore = history.filter(({ metadata }) => metadata.commandId === origin.commandId);
    const events = doneBefore.length > 0 ? [] : decide(state);
    if (events.length === 0) {
      await core.shows(history.at(-1)?.position ?? START);
      return { state, events: doneBefore as DomainEvent[] as Event[] };
    }

    const stamp = (index: number) => ({
      id: derivedId(origin.commandId, stream.name, index),
      time: now,
      origin,
    });
    const records = await Promise.all(events.map((event, index) => encode(event, stamp(index), vault.keys)));
    try {
      await core.shows(await store.append(stream.name, history.at(-1)?.revision ?? NO_STREAM, records));
      return { state: fold(stream, state, events), events };
    } catch (error) {
      if (!(error instanceof WrongRevision)) throw error;
    }
  }
  throw new Unavailable('Too many changes are being made to this at once.');
}

/** As `execute`, for callers that only need to know whether anything changed. */
export async function changes<State, Event extends DomainEvent>(
  command: AnyCommand,
  stream: Aggregate<State, Event>,
  decide: (state: State) => Event[],
): Promise<boolean> {
  return (await execute(command, stream, decide)).events.length > 0;
}
