import { SECOND } from '../clock.ts';
import { pause } from './background.ts';
import { Watermark } from './watermark.ts';

const IDLE_AFTER_MS = 3 * SECOND;
/** How often an idle process looks for what no notification told it. */
export const IDLE_POLL_MS = 10 * SECOND;

/** Whether a process has had anything to do of late. Those who poll do so rarely while it has not. */
export class Activity {
  readonly #wakeups = new Watermark();
  #lastAt = performance.now();

  get isIdle(): boolean {
    return performance.now() - this.#lastAt > IDLE_AFTER_MS;
  }

  note(): void {
    if (this.isIdle) this.#wakeups.raise(this.#wakeups.level + 1n);
    this.#lastAt = performance.now();
  }

  /** As `pause`, except that in an idle process it lasts until something happens, or for `idleMs`. */
  async pause(milliseconds: number, signal: AbortSignal, idleMs = IDLE_POLL_MS): Promise<void> {
    if (this.isIdle) await this.#wakeups.reaches(this.#wakeups.level + 1n, idleMs - milliseconds, signal);
    await pause(milliseconds, signal);
  }
}
