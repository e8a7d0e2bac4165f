import type { Reactor } from './engine/reactor.ts';
import type { Schedule } from './engine/schedule.ts';
import type { Job } from './engine/worker.ts';

/** What an area has running in the background. */
export interface Work {
  readonly reactors?: readonly Reactor[];
  readonly jobs?: readonly Job[];
  readonly schedules?: readonly Schedule[];
}
