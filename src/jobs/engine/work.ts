import type { Reactor } from './reactor.ts';
import type { Schedule } from './schedule.ts';
import type { Job } from './worker.ts';

/** What an area has running in the background. */
export interface Work {
  readonly reactors?: readonly Reactor[];
  readonly jobs?: readonly Job[];
  readonly schedules?: readonly Schedule[];
}
