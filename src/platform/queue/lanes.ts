import type { Job, Worker, WorkerEvents } from 'graphile-worker';
import { SECOND } from '../clock.ts';
import type { Activity } from '../concurrency/activity.ts';

/** How many jobs of each lane a process runs at once. No lane can take another's workers. */
export const LANES = {
  /** Over in moments, and waits for nothing outside Kith. */
  quick: 4,
  /** Long work, or work for many members. */
  bulk: 6,
  /** Waits while a backup is taken. */
  erasure: 3,
  /** Mail that somebody is waiting for, such as a password reset. */
  'account-mail': 2,
  mail: 4,
  push: 8,
  webhooks: 12,
  screening: 3,
  'link-previews': 3,
  // These three are the media budget in docs/operators/performance.md.
  image: 2,
  'large-image': 1,
  video: 2,
} as const;
export type Lane = keyof typeof LANES;

export const ALL_WORKERS: number = Object.values(LANES).reduce((sum: number, workers) => sum + workers, 0);

/** A job carries its lane, and whose it is there, as flags: the library can pass over jobs by those. */
export function flagsOf(lane: Lane, whose?: string): string[] {
  return (whose ? [lane, `${lane} ${whose}`] : [lane]).filter(Boolean);
}

const LOOK_EVERY_MS = SECOND / 2;
const IDLE_LOOK_EVERY_MS = 3 * SECOND;

/** Keeps one process's workers to their lanes, and each owner's jobs to one worker of a lane. */
export class LaneKeeper {
  readonly #running = new Map<string, string[]>();
  readonly #workers = new Set<Worker>();
  readonly #stopping = new AbortController();
  #lastFetch: Promise<void> = Promise.resolve();
  #endFetch = (): void => {};

  constructor(events: WorkerEvents, activity: Activity) {
    void this.#keepLooking(activity, this.#stopping.signal);
    events.on('worker:create', ({ worker }) => this.#workers.add(worker));
    events.on('worker:release', ({ worker }) => this.#workers.delete(worker));
    events.on('worker:getJob:empty', () => this.#endFetch());
    events.on('worker:getJob:error', () => this.#endFetch());
    events.on('job:start', ({ job }) => {
      this.#running.set(job.id, Object.keys(job.flags ?? {}));
      this.#endFetch();
      this.#wakeOne();
    });
  }

  /** Asked before each fetch. Workers fetch one at a time, or two might take a lane's last place. */
  forbiddenFlags(): Promise<string[]> {
    return new Promise((allow) => {
      this.#lastFetch = this.#lastFetch.then(
        () =>
          new Promise((end) => {
            this.#endFetch = end;
            allow(this.#fullFlags());
          }),
      );
    });
  }

  ended({ id }: Job): void {
    this.#running.delete(id);
  }

  stop(): void {
    this.#stopping.abort();
  }

  /** For jobs that come due by time. A new one wakes a worker by itself. */
  async #keepLooking(activity: Activity, signal: AbortSignal): Promise<void> {
    while (!signal.aborted) {
      this.#wakeOne();
      await activity.pause(LOOK_EVERY_MS, signal, IDLE_LOOK_EVERY_MS);
    }
  }

  #fullFlags(): string[] {
    const taken = [...this.#running.values()].flat();
    const isFull = (flag: string): boolean =>
      taken.filter((other) => other === flag).length >= (LANES[flag as Lane] ?? 1);
    return [...new Set(taken)].filter(isFull);
  }

  /** One look for jobs that have come due serves all the idle workers, since each that finds one wakes the next. */
  #wakeOne(): void {
    [...this.#workers].some((worker) => !worker.getActiveJob() && worker.nudge());
  }
}
