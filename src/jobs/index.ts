import { contentNotifications } from './content-notifications.ts';
import type { Reactor } from './engine/reactor.ts';
import type { Schedule } from './engine/schedule.ts';
import type { Job } from './engine/worker.ts';
import { eraseKeys, erasureReactor, sweepVault } from './erasure.ts';
import { graphNotifications } from './graph-notifications.ts';

export const reactors: readonly Reactor[] = [
  { name: 'notifications', on: { ...graphNotifications, ...contentNotifications } },
  erasureReactor,
];

export const schedules: readonly Schedule[] = [sweepVault];

export const jobs: readonly Job[] = [...schedules, eraseKeys];
