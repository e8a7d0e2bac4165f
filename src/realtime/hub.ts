import type { z } from 'zod';
import type { Command } from '../commands/engine/command.ts';
import { type Handlers, handle, type Recorded } from '../domain/events.ts';
import { requireUnique } from '../domain/unique.ts';
import type { Settings } from '../platform/settings.ts';
import type { Services } from '../services.ts';
import type { ViewContext } from '../wire/context.ts';
import type { PresenceTracker } from './presence/tracker.ts';
import type { Connection } from './signalr/connection.ts';
import { outgoing } from './signalr/protocol.ts';

/** What the server can send, by name. Each has one argument. */
export type EventSchemas = Readonly<Record<string, z.ZodType>>;

/** A message that is ready to go. It goes when called, so that several can be prepared at once and sent in order. */
export type Delivery = () => void;

/** This node's connections to one hub. */
export class Clients<Events extends EventSchemas = EventSchemas> {
  readonly #byMember = new Map<string, Set<Connection>>();

  add(connection: Connection): void {
    const { id } = connection.caller;
    this.#byMember.set(id, (this.#byMember.get(id) ?? new Set<Connection>()).add(connection));
  }

  remove(connection: Connection): boolean {
    const own = this.#byMember.get(connection.caller.id);
    const wasThere = own?.delete(connection) ?? false;
    if (own?.size === 0) this.#byMember.delete(connection.caller.id);
    return wasThere;
  }

  get isEmpty(): boolean {
    return this.#byMember.size === 0;
  }

  get memberIds(): string[] {
    return [...this.#byMember.keys()];
  }

  has(memberId: string): boolean {
    return this.#byMember.has(memberId);
  }

  of(memberId: string): Connection[] {
    return [...(this.#byMember.get(memberId) ?? [])];
  }

  /** To every connection of these members. */
  prepare<Name extends keyof Events & string>(
    memberIds: readonly string[],
    name: Name,
    argument: z.output<Events[Name]>,
  ): Delivery {
    const frame = outgoing.event(name, argument);
    return () => {
      for (const connection of memberIds.flatMap((memberId) => this.of(memberId))) connection.send(frame);
    };
  }

  send<Name extends keyof Events & string>(
    memberIds: readonly string[],
    name: Name,
    argument: z.output<Events[Name]>,
  ): void {
    this.prepare(memberIds, name, argument)();
  }
}

export interface HubContext<Events extends EventSchemas> {
  readonly clients: Clients<Events>;
  readonly services: Services;
  readonly presence: PresenceTracker;
  /** For reading and presenting as one member, now. */
  contextFor(memberId: string): ViewContext;
}

export interface HubCall<Arguments> extends ViewContext {
  readonly args: Arguments;
  readonly command: Command;
  readonly connection: Connection;
  readonly presence: PresenceTracker;
}

export interface HubMethod {
  readonly summary: string;
  /** By name, in the order in which the client passes them. */
  args(settings: Settings): z.ZodObject;
  readonly result?: z.ZodType;
  handle(call: HubCall<never>): unknown;
}

export function method<Shape extends z.ZodRawShape, Result = void>(declaration: {
  readonly summary: string;
  args(settings: Settings): z.ZodObject<Shape>;
  readonly result?: z.ZodType<Result>;
  handle(call: HubCall<z.output<z.ZodObject<Shape>>>): NoInfer<Result> | Promise<NoInfer<Result>>;
}): HubMethod {
  return declaration;
}

/** What one area adds to a hub. */
export interface HubPart<Events extends EventSchemas = EventSchemas> {
  readonly events: Events;
  readonly methods?: Readonly<Record<string, HubMethod>>;
  /** What to send for an event of the log. It is called once the core shows that event. */
  readonly on?: Handlers<HubContext<Events>, Promise<Delivery[]>>;
  /** Events that differ in this may overtake one another. Without it, all keep the order of the log. */
  orderedWithin?(event: Recorded): string | undefined;
  /** Called once on each node, to subscribe to the bus. */
  start?(context: HubContext<Events>): void;
  connected?(connection: Connection, context: HubContext<Events>): Promise<void>;
  disconnected?(connection: Connection, context: HubContext<Events>): Promise<void>;
}

export function hubPart<Events extends EventSchemas>(declaration: HubPart<Events>): HubPart {
  return declaration as HubPart;
}

export interface Hub extends HubPart {
  readonly paths: readonly string[];
  readonly summary: string;
}

export function hub(paths: readonly string[], summary: string, ...parts: HubPart[]): Hub {
  const prepare = async (event: Recorded, context: HubContext<EventSchemas>): Promise<Delivery[]> =>
    (
      await Promise.all(
        handle(
          parts.map(({ on = {} }) => on),
          event,
          context,
        ),
      )
    ).flat();
  const types = parts.flatMap(({ on = {} }) => Object.keys(on));
  requireUnique(
    'hub member',
    parts.flatMap(({ events, methods = {} }) => [
      ...Object.keys(events).map((name) => `event ${name}`),
      ...Object.keys(methods),
    ]),
  );
  return {
    paths,
    summary,
    events: Object.assign({}, ...parts.map(({ events }) => events)),
    methods: Object.assign({}, ...parts.map(({ methods }) => methods)),
    on: Object.fromEntries(types.map((type) => [type, prepare])),
    orderedWithin: (event) => parts.find(({ on = {} }) => event.type in on)?.orderedWithin?.(event),
    start(context): void {
      for (const part of parts) part.start?.(context);
    },
    connected: async (connection, context) =>
      void (await Promise.all(parts.map((part) => part.connected?.(connection, context)))),
    disconnected: async (connection, context) =>
      void (await Promise.all(parts.map((part) => part.disconnected?.(connection, context)))),
  };
}
