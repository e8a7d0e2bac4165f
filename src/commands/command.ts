import type { Origin } from '../domain/events.ts';
import type { EventStore } from '../eventstore/store.ts';
import type { Vault } from '../eventstore/vault/vault.ts';
import type { AccessTokens } from '../platform/access-tokens.ts';
import type { BlobStore } from '../platform/blobs/store.ts';
import type { Bus } from '../platform/bus.ts';
import type { Cache } from '../platform/cache.ts';
import type { Clock } from '../platform/clock.ts';
import type { Database } from '../platform/database.ts';
import { derivedId, newId } from '../platform/ids.ts';
import type { Logger } from '../platform/logger.ts';
import type { Metrics } from '../platform/metrics.ts';
import type { Outside } from '../platform/outside.ts';
import type { Workload } from '../platform/overload.ts';
import type { RateLimits } from '../platform/rate-limits.ts';
import type { Secrets } from '../platform/secrets.ts';
import type { Settings } from '../platform/settings.ts';
import type { Signer } from '../platform/signer.ts';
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
  readonly vault: Vault;
  readonly blobs: BlobStore;
  readonly core: CoreProgress;
  readonly tokens: AccessTokens;
  readonly secrets: Secrets;
  readonly metrics: Metrics;
  readonly workload: Workload;
  /** Lays what admins have chosen over the environment's settings, in place of what they chose before. */
  overrideSettings(chosen: Partial<Settings>): void;
}

/** One attempt to change something: who makes it, when, and with what. */
export interface Command<Actor extends string | undefined = string> {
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
): Command<Actor> {
  const now = services.clock.now();
  return {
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

export function viewAs({ view }: AnyCommand, viewerId: string): View {
  return { ...view, viewerId };
}
