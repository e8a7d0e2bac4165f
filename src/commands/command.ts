import type { EventType, Origin, Recorded } from '../domain/events.ts';
import type { Aggregates } from '../eventstore/aggregates.ts';
import type { EventStore, Position } from '../eventstore/store.ts';
import type { Vault } from '../eventstore/vault/vault.ts';
import type { AccessTokens } from '../platform/access-tokens.ts';
import type { BlobStore } from '../platform/blobs/store.ts';
import type { Bus } from '../platform/bus.ts';
import type { Cache } from '../platform/cache.ts';
import type { Clock } from '../platform/clock.ts';
import type { Database } from '../platform/database.ts';
import { derivedId, newId } from '../platform/ids.ts';
import type { KeyedMutex } from '../platform/keyed-mutex.ts';
import type { Logger } from '../platform/logger.ts';
import type { Metrics } from '../platform/metrics.ts';
import type { Outside } from '../platform/outside.ts';
import type { Workload } from '../platform/overload.ts';
import type { RateLimits } from '../platform/rate-limits.ts';
import type { Secrets } from '../platform/secrets.ts';
import type { Settings } from '../platform/settings.ts';
import type { Signer } from '../platform/signer.ts';
import type { StorageWatch } from '../platform/storage-watch.ts';
import type { View } from '../projections/audience.ts';
import type { CoreProgress } from '../projections/core-progress.ts';
import type { FeedChanges } from '../projections/feed/changes.ts';

/** What any room may use. */
export interface Platform {
  readonly settings: Settings;
  readonly clock: Clock;
  readonly logger: Logger;
  readonly db: Database;
  readonly bus: Bus;
  readonly cache: Cache;
  readonly feedChanges: FeedChanges;
  readonly limits: RateLimits;
  readonly signer: Signer;
}

/** With what only commands and jobs may use. */
export interface Services extends Platform, Outside {
  readonly store: EventStore;
  readonly aggregates: Aggregates;
  readonly mutex: KeyedMutex;
  readonly vault: Vault;
  readonly blobs: BlobStore;
  readonly core: CoreProgress;
  readonly tokens: AccessTokens;
  readonly secrets: Secrets;
  readonly metrics: Metrics;
  readonly workload: Workload;
  readonly storage: StorageWatch;
  /** Lays what admins have chosen over the environment's settings, in place of what they chose before. */
  overrideSettings(chosen: Partial<Settings>): void;
}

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
}

/** A command that may have no member behind it: a sign-up, a reaction to an event, a job. */
export type AnyCommand = Command<string | undefined>;

export function newCommand<Actor extends string | undefined>(
  services: Services,
  actorId: Actor,
  origin: Partial<Origin> = {},
  retryable: Retryable = { since: services.core.position },
): Command<Actor> {
  const now = services.clock.now();
  return {
    ...retryable,
    services,
    origin: { ...origin, commandId: origin.commandId ?? newId(), actorId },
    actorId,
    now,
    view: { db: services.db, viewerId: actorId ?? null, now },
  };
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
