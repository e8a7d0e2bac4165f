import { adoptChosenSettings, followSettings } from './commands/admin/live-settings.ts';
import { Aggregates } from './eventstore/aggregates.ts';
import { untilStoreAnswers } from './eventstore/availability.ts';
import { bindLogToVault } from './eventstore/identity.ts';
import { WRITABLE_LOG } from './eventstore/store.ts';
import { registerReactors } from './jobs/engine/checkpoints.ts';
import { runReactors } from './jobs/engine/reactor.ts';
import { runSchedules } from './jobs/engine/schedule.ts';
import { runJobs } from './jobs/engine/worker.ts';
import { jobs, reactors, schedules } from './jobs/index.ts';
import { keepOutboxSwept } from './jobs/mail.ts';
import { runMirror } from './operations/backups/mirror/update.ts';
import { bindMediaStore } from './platform/blobs/binding.ts';
import { type Clock, SECOND, systemClock } from './platform/clock.ts';
import { inProcessBus } from './platform/cluster/bus.ts';
import { inProcessCache } from './platform/cluster/cache.ts';
import { RateLimits } from './platform/cluster/rate-limits.ts';
import { claimServing } from './platform/cluster/serving.ts';
import { keepRunning, Shutdown, type Stoppable } from './platform/concurrency/background.ts';
import { KeyedMutex } from './platform/concurrency/keyed-mutex.ts';
import { Turns } from './platform/concurrency/turns.ts';
import { accessTokens } from './platform/crypto/access-tokens.ts';
import { createSigner } from './platform/crypto/signer.ts';
import { StorageWatch } from './platform/disk/storage-watch.ts';
import { openExternalServices } from './platform/external-services.ts';
import { Workload } from './platform/http/overload.ts';
import type { Logger } from './platform/logger.ts';
import { Metrics } from './platform/metrics.ts';
import { withLock } from './platform/postgres/connection.ts';
import { watchHeartbeat } from './platform/postgres/heartbeat.ts';
import { Replicas } from './platform/postgres/replicas.ts';
import { RedisBus } from './platform/redis/bus.ts';
import { redisCache } from './platform/redis/cache.ts';
import { openRedis } from './platform/redis/client.ts';
import type { Settings } from './platform/settings.ts';
import { MarkdownRenderer } from './platform/text/markdown-renderer.ts';
import { CoreProgress } from './projections/engine/core-progress.ts';
import { installReadModels } from './projections/engine/install.ts';
import { requireCheckpointsInLog } from './projections/engine/rewind.ts';
import { runGroup } from './projections/engine/runner.ts';
import { groups } from './projections/index.ts';
import type { HubServer } from './realtime/server.ts';
import type { Services, Wiring } from './services.ts';
import { openStores, type Stores } from './stores.ts';

export const ROLES = ['api', 'projector', 'worker'] as const;
export type Role = (typeof ROLES)[number];

export interface Options {
  readonly settings: Settings;
  readonly logger: Logger;
  readonly roles: readonly Role[];
  readonly clock?: Clock;
  /** With it, the start waits for an event store that is not up yet, until it fires. */
  readonly stopping?: AbortSignal;
}

export interface Kith extends Stoppable {
  readonly services: Services;
  readonly hubServer: HubServer | undefined;
}

/** What is not durable, yet must be common to all serving nodes. */
async function openClusterState(
  { REDIS_URL }: Settings,
  { db, wakeups, secrets }: Stores,
  logger: Logger,
  shutdown: Shutdown,
): Promise<Pick<Services, 'bus' | 'cache' | 'limits'>> {
  if (!REDIS_URL) return { bus: inProcessBus(), cache: inProcessCache(), limits: new RateLimits() };
  const redis = await openRedis(REDIS_URL, secrets.keyring.first, logger, shutdown);
  const bus = shutdown.add(await RedisBus.open(redis, db, wakeups, logger));
  return { bus, cache: redisCache(redis), limits: new RateLimits(redis) };
}

async function wire(
  { settings, logger, roles, clock = systemClock, stopping }: Options,
  shutdown: Shutdown,
): Promise<Wiring> {
  const stores = await openStores(settings, logger, shutdown);
  const { db, store, vault, blobs, wakeups, secrets } = stores;
  if (stopping) await untilStoreAnswers(store, logger, stopping);
  let settingsRevision = 0;
  const core = new CoreProgress(store, vault, wakeups);
  const services: Wiring = {
    settings,
    clock,
    logger,
    db,
    environment: settings,
    store,
    [WRITABLE_LOG]: store,
    spareFriendshipIds: { first: 1, last: 0 },
    replicas: shutdown.add(
      new Replicas(db, settings.DATABASE_REPLICA_URLS, settings.DATABASE_POOL_SIZE, logger),
    ),
    aggregates: new Aggregates(store, vault.keys),
    mutex: new KeyedMutex(),
    turns: { inspections: new Turns(2), exports: new Turns(2) },
    markdown: shutdown.add(new MarkdownRenderer()),
    vault,
    blobs,
    core,
    metrics: new Metrics(),
    workload: new Workload(),
    storage: new StorageWatch(settings.DATA_DIR, clock),
    ...(await openClusterState(settings, stores, logger, shutdown)),
    signer: createSigner(secrets.keyring),
    ...(await openExternalServices(settings, shutdown)),
    secrets,
    overrideSettings(chosen, revision): void {
      if (revision !== undefined && revision <= settingsRevision) return;
      settingsRevision = revision ?? settingsRevision;
      services.settings = { ...settings, ...chosen, PORT: services.settings.PORT };
    },
    tokens: accessTokens(secrets),
  };
  await withLock(db.url, 'prepare', async () => {
    await bindLogToVault(store, vault, clock.now());
    await requireCheckpointsInLog(services);
    if (roles.length > 0) await bindMediaStore(db, blobs);
    await registerReactors(db, reactors, await store.head());
    await installReadModels(services, groups);
  });
  await core.refresh();
  shutdown.add(keepRunning('watching the core', logger, (signal) => core.poll(signal)));
  shutdown.add(keepRunning('watching the log', logger, (signal) => core.watchLog(signal)));
  return services;
}

/** A halted core is served too, so that health can say what is wrong. */
async function untilCoreIsCurrent({ core, store, logger }: Services): Promise<void> {
  const head = await store.head();
  for (let seconds = 1; !core.trouble && !(await core.reaches(head, SECOND)); seconds++) {
    if (seconds % 5 === 0) logger.info('waiting for a projector to bring the read models up to date');
  }
}

/** The one place where the parts are wired together. With no roles, it only gives access to the data. */
export async function startKith(options: Options): Promise<Kith> {
  const shutdown = new Shutdown();
  const hasRole = (role: Role): boolean => options.roles.includes(role);
  try {
    const services = await wire(options, shutdown);
    const { db, settings, logger } = services;
    if (options.roles.length === 0) {
      await adoptChosenSettings(services);
      return { services, hubServer: undefined, stop: () => shutdown.stop() };
    }
    shutdown.add(watchHeartbeat(db, logger));
    if (hasRole('api')) shutdown.add(await claimServing(db.url, Boolean(settings.REDIS_URL), logger));
    if (hasRole('projector')) for (const group of groups) shutdown.add(runGroup(services, group));
    await untilCoreIsCurrent(services);
    shutdown.add(await followSettings(services));
    shutdown.add(keepOutboxSwept(services));
    if (hasRole('worker')) {
      if (settings.BACKUP_DIR) shutdown.add(runMirror(services, settings.BACKUP_DIR, services.clock, logger));
      shutdown.add(runReactors(services, reactors));
      shutdown.add(await runJobs(services, jobs));
      shutdown.add(runSchedules(services, schedules));
    }
    // Declaring the routes takes a second, which other roles and commands are spared.
    const hubServer = hasRole('api')
      ? await (await import('./serving.ts')).serve(services, shutdown)
      : undefined;
    return { services, hubServer, stop: () => shutdown.stop() };
  } catch (error) {
    await shutdown.stop();
    throw error;
  }
}
