import type { Aggregates } from './eventstore/aggregates.ts';
import { type EventStore, type ReadableLog, WRITABLE_LOG } from './eventstore/store.ts';
import type { BlobStore } from './platform/blobs/store.ts';
import type { Clock } from './platform/clock.ts';
import type { Bus } from './platform/cluster/bus.ts';
import type { Cache } from './platform/cluster/cache.ts';
import type { RateLimits } from './platform/cluster/rate-limits.ts';
import type { KeyedMutex } from './platform/concurrency/keyed-mutex.ts';
import type { Turns } from './platform/concurrency/turns.ts';
import type { AccessTokens } from './platform/crypto/access-tokens.ts';
import type { Secrets } from './platform/crypto/secrets.ts';
import type { Signer } from './platform/crypto/signer.ts';
import type { StorageWatch } from './platform/disk/storage-watch.ts';
import type { ExternalServices } from './platform/external-services.ts';
import type { Workload } from './platform/http/overload.ts';
import type { Logger } from './platform/logger.ts';
import type { Metrics } from './platform/metrics.ts';
import type { Database } from './platform/postgres/database.ts';
import type { Replicas } from './platform/postgres/replicas.ts';
import type { Settings } from './platform/settings.ts';
import type { MarkdownRenderer } from './platform/text/markdown-renderer.ts';
import type { CoreProgress } from './projections/engine/core-progress.ts';
import type { Vault } from './vault/vault.ts';

/** What any layer may use. */
export interface Platform {
  readonly settings: Settings;
  readonly clock: Clock;
  readonly logger: Logger;
  readonly db: Database;
  readonly bus: Bus;
  readonly cache: Cache;
  readonly limits: RateLimits;
  readonly signer: Signer;
  readonly markdown: MarkdownRenderer;
}

/** With what only commands and jobs may use. */
export interface Services extends Platform, ExternalServices {
  readonly store: ReadableLog;
  /** The same log. Only those who may import this key can append to it. */
  readonly [WRITABLE_LOG]: EventStore;
  /** What is left of the block that this process has reserved. */
  readonly spareFriendshipIds: { first: number; last: number };
  /** The settings before admins' choices are laid over them. */
  readonly environment: Settings;
  readonly replicas: Replicas;
  readonly aggregates: Aggregates;
  readonly mutex: KeyedMutex;
  /** For costly work that is done while a request waits. */
  readonly turns: Record<'inspections' | 'exports', Turns>;
  readonly vault: Vault;
  readonly blobs: BlobStore;
  readonly core: CoreProgress;
  readonly tokens: AccessTokens;
  readonly secrets: Secrets;
  readonly metrics: Metrics;
  readonly workload: Workload;
  readonly storage: StorageWatch;
  /** Lays what admins have chosen over the environment's settings, unless a later revision has come first. */
  overrideSettings(chosen: Partial<Settings>, revision?: number): void;
}

/** Settings are replaced as a whole when they change, never changed in place. */
export type Wiring = Services & { settings: Settings };
