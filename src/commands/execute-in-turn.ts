import type { DomainEvent } from '../domain/events.ts';
import { encode } from '../eventstore/codec.ts';
import { NO_STREAM, START, WrongRevision } from '../eventstore/store.ts';
import { Unavailable } from '../platform/errors.ts';
import { derivedId } from '../platform/ids.ts';
import type { AnyCommand } from './command.ts';
import { requireWritable } from './execute.ts';

type Decide = () => Promise<DomainEvent[]>;

interface Line {
  length: number;
  last: Promise<unknown>;
}

const ATTEMPTS = 50;
const LONGEST_LINE = 500;

const crowded = (): Error => new Unavailable('Too many members are doing this at once.');

// The log alone keeps turns apart. Lining up within a process only spares it races that would be lost.
const lines = new WeakMap<object, Map<string, Line>>();

function lineFor({ services: { store } }: AnyCommand, stream: string): Line {
  const byStream = lines.get(store) ?? new Map<string, Line>();
  const line = byStream.get(stream) ?? { length: 0, last: Promise.resolve() };
  lines.set(store, byStream.set(stream, line));
  return line;
}

async function takeTurn(
  { services, origin, now }: AnyCommand,
  stream: string,
  decide: Decide,
): Promise<void> {
  const { store, vault, core } = services;
  for (let attempt = 0; attempt < ATTEMPTS; attempt++) {
    requireWritable(services);
    const last = await store.lastOfStream(stream);
    await core.shows(last?.position ?? START);
    const events = await decide();
    if (events.length === 0) return;

    const revision = last?.revision ?? NO_STREAM;
    const idAt = (index: number): string => derivedId(origin.commandId, stream, revision, index);
    const records = await Promise.all(
      events.map((event, index) => encode(event, { id: idAt(index), time: now, origin }, vault.keys)),
    );
    try {
      return await core.shows(await store.append(stream, revision, records));
    } catch (error) {
      if (!(error instanceof WrongRevision)) throw error;
    }
  }
  throw crowded();
}

/**
 * For a rule that spans many members, such as who is free. `decide` reads the read models once they show
 * the whole stream, and runs again if any process adds to the stream meanwhile. The stream's history is
 * never loaded, so `decide` itself must recognise a command that has been carried out before.
 */
export async function executeInTurn(command: AnyCommand, stream: string, decide: Decide): Promise<void> {
  const line = lineFor(command, stream);
  if (line.length >= LONGEST_LINE) throw crowded();
  const run = (): Promise<void> => takeTurn(command, stream, decide);
  line.length++;
  line.last = line.last.then(run, run);
  await line.last.finally(() => line.length--);
}
