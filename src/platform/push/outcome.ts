/** The push service has taken the message for the device. */
export interface Delivered {
  readonly status: 'delivered';
}

/** Expo has taken the message. Its receipt, fetched later by this ticket, says what became of it. */
export interface Queued {
  readonly status: 'queued';
  readonly ticket: string;
}

/** A reason never holds the device's address or token, so it may be logged. */
export type Undelivered =
  /** The device no longer exists: forget it. */
  | { readonly status: 'gone' }
  /** Send it again, and not before `afterMs` if the service asked for that. */
  | { readonly status: 'retry'; readonly reason: string; readonly afterMs?: number }
  /** Sending it again would not help. */
  | { readonly status: 'failed'; readonly reason: string };

export type PushOutcome = Delivered | Queued | Undelivered;

export const TOO_LARGE: Undelivered = { status: 'failed', reason: "The message's data is too large to push" };

const LONGEST_WAIT_MS = 24 * 60 * 60 * 1000;
/** Microsoft throttles with 406. */
const BUSY = [406, 408, 429];

/** `Retry-After` is a number of seconds or a date. */
function waitMs(retryAfter: string, now: number): number | undefined {
  const wait = /^\d+$/.test(retryAfter) ? Number(retryAfter) * 1000 : Date.parse(retryAfter) - now;
  return Number.isNaN(wait) ? undefined : Math.min(Math.max(wait, 0), LONGEST_WAIT_MS);
}

/** What to do about an HTTP answer that is not a success. */
export function afterRefusal(
  answer: { readonly status: number; readonly retryAfter?: string | null; readonly reason: string },
  now: number,
): Undelivered {
  const { status, retryAfter, reason } = answer;
  if (!BUSY.includes(status) && status < 500) return { status: 'failed', reason };
  const afterMs = waitMs(retryAfter ?? '', now);
  return afterMs === undefined ? { status: 'retry', reason } : { status: 'retry', reason, afterMs };
}
