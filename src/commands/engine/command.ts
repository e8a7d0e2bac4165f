import type { DomainEvent, EventType, Origin, Recorded } from '../../domain/events.ts';
import { derivedId } from '../../domain/ids.ts';
import type { Position } from '../../eventstore/store.ts';
import { newId } from '../../platform/ids.ts';
import type { View } from '../../projections/audience.ts';
import type { Services } from '../../services.ts';

/** What lets a command that runs again find what it did before. */
export interface Retryable {
  /** No event of this command, from any attempt, lies at or before this position. */
  readonly since: Position;
  /** What earlier attempts stored without being answered. Absent on a first attempt. */
  readonly stored?: readonly Recorded[];
  beforeAppend?(stream: string, firstRevision: number): Promise<void>;
}

/** One attempt to change something: who makes it, when, and with what. */
export interface Command<Actor extends string | undefined = string> extends Retryable {
  readonly services: Services;
  readonly origin: Origin;
  readonly actorId: Actor;
  readonly now: Date;
  /** The read models as the actor may see them. */
  readonly view: View;
  /** May refuse what is about to be appended. Only a client's command has it. */
  check?(events: readonly DomainEvent[]): Promise<void>;
}

/** A command that may have no member behind it: a sign-up, a reaction to an event, a job. */
export type AnyCommand = Command<string | undefined>;

export function newCommand<Actor extends string | undefined>(
  services: Services,
  actorId: Actor,
  origin: Partial<Origin> = {},
  { since, stored, beforeAppend }: Retryable = { since: services.core.position },
): Command<Actor> {
  const now = services.clock.now();
  return {
    since,
    stored,
    beforeAppend,
    services,
    origin: Object.assign({}, origin, { commandId: origin.commandId ?? newId(), actorId }),
    actorId,
    now,
    view: { db: services.db, viewerId: actorId ?? null, now },
  };
}

export function backdated<Given extends AnyCommand>(command: Given, now: Date): Given {
  return { ...command, now, view: { ...command.view, now } };
}

/** The id for something that the command creates. A retry of the command gets the same one. */
export function idFor({ origin }: AnyCommand, thing: string): string {
  return derivedId(origin.commandId, thing);
}

/** A step that is a command of its own, so that it may act on a stream that its parent acts on too. */
export function stepOf<Parent extends AnyCommand>(command: Parent, step: string): Parent {
  return { ...command, origin: { ...command.origin, commandId: idFor(command, step) } };
}

/** For a command whose target depends on what it changes, and so cannot be looked up a second time. */
export function storedEarlier<Type extends EventType>(
  { stored }: AnyCommand,
  type: Type,
): Recorded<Type> | undefined {
  return stored?.find((event): event is Recorded<Type> => event.type === type);
}

/** The same command, once it is known whose it is. */
export function actingAs(command: AnyCommand, actorId: string): Command {
  return { ...command, actorId, origin: { ...command.origin, actorId }, view: viewAs(command, actorId) };
}

export function viewAs({ view }: AnyCommand, viewerId: string): View {
  return { ...view, viewerId };
}
