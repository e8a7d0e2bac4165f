import type { Position } from '../eventstore/store.ts';
import { SECOND } from '../platform/clock.ts';
import type { Reading } from '../platform/metrics.ts';
import { queueDepth } from '../platform/queue/records.ts';
import type { Services } from '../services.ts';
import { mirrorLagMs, mirrorStatus } from './backups/mirror/status.ts';
import { unlessItFails } from './health.ts';

async function secondsBehind({ store, clock }: Services, position: Position): Promise<number> {
  const [oldest] = await store.readAll(position, 1);
  return oldest ? Math.max(0, clock.now().getTime() - Date.parse(String(oldest.metadata.time))) / SECOND : 0;
}

async function followerReadings(
  services: Services,
  kind: 'projection' | 'reactor',
  followers: Promise<readonly { name: string; position: Position; halt: object | null }[]>,
): Promise<Reading[]> {
  const all = await followers;
  const lags = all.map(async ({ name, position }) => ({
    labels: { name },
    value: await secondsBehind(services, position),
  }));
  return [
    {
      name: `kith_${kind}_lag_seconds`,
      help: `The age of the oldest event that a ${kind} has yet to handle.`,
      samples: await Promise.all(lags),
    },
    {
      name: `kith_${kind}_halted`,
      help: `Whether a ${kind} has stopped at an event that it cannot handle.`,
      samples: all.map(({ name, halt }) => ({ labels: { name }, value: halt ? 1 : 0 })),
    },
  ];
}

async function queueReading({ db }: Services): Promise<Reading> {
  return {
    name: 'kith_jobs',
    help: 'Jobs in the queue.',
    samples: Object.entries(await queueDepth(db)).map(([state, value]) => ({ labels: { state }, value })),
  };
}

async function mirrorReadings(services: Services): Promise<Reading[]> {
  const status = await mirrorStatus(services);
  if (!status) return [];
  return [
    {
      name: 'kith_mirror_lag_seconds',
      help: 'How far the backup mirror is behind.',
      samples: [{ value: mirrorLagMs(status, services.clock.now()) / SECOND }],
    },
    {
      name: 'kith_mirror_failing',
      help: 'Whether the last attempt to update the backup mirror failed.',
      samples: [{ value: status.failure ? 1 : 0 }],
    },
  ];
}

function processReadings({ workload }: Services): Reading[] {
  const { user, system } = process.cpuUsage();
  const single = (name: string, help: string, value: number): Reading => ({
    name,
    help,
    samples: [{ value }],
  });
  return [
    single('kith_requests_under_way', 'Requests that this node is working on.', workload.underWay),
    single('kith_cpu_seconds', 'Processor time that this process has used.', (user + system) / 1e6),
    single('kith_memory_bytes', 'Resident memory of this process.', process.memoryUsage.rss()),
  ];
}

/** It answers during an outage too, without what the missing store would have told. */
export async function reportMetrics(services: Services): Promise<string> {
  const { core, store, bus, settings, metrics } = services;
  const [projections = [], reactors = [], queue, head, mirror = []] = await Promise.all([
    unlessItFails(followerReadings(services, 'projection', core.refresh())),
    unlessItFails(followerReadings(services, 'reactor', core.reactors())),
    unlessItFails(queueReading(services)),
    unlessItFails(store.head()),
    unlessItFails(mirrorReadings(services)),
  ]);
  const answers = {
    database: queue !== undefined,
    log: head !== undefined,
    ...(settings.REDIS_URL && { redis: bus.isConnected }),
  };
  const stores: Reading = {
    name: 'kith_store_up',
    help: 'Whether a store answers this node.',
    samples: Object.entries(answers).map(([name, isUp]) => ({
      labels: { store: name },
      value: Number(isUp),
    })),
  };
  return metrics.report([
    stores,
    ...projections,
    ...reactors,
    ...(queue ? [queue] : []),
    ...mirror,
    ...processReadings(services),
  ]);
}
