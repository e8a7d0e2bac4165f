import { z } from 'zod';
import { Refusal, Suspended } from '../domain/refusal.ts';
import { RateLimited } from '../platform/cluster/rate-limits.ts';
import { isOutage, isStorageFull, Unavailable } from '../platform/errors.ts';

export const STATUSES = {
  VALIDATION_ERROR: 400,
  UNAUTHORIZED: 401,
  FORBIDDEN: 403,
  NOT_FOUND: 404,
  CONFLICT: 409,
  RATE_LIMIT_EXCEEDED: 429,
  INTERNAL_ERROR: 500,
  SERVICE_UNAVAILABLE: 503,
} as const;

const Problem = z.object({
  code: z.enum(Object.keys(STATUSES) as (keyof typeof STATUSES)[]),
  message: z.string(),
  details: z.record(z.string(), z.array(z.string())).optional(),
  retryAfter: z.int().optional(),
  appealToken: z.string().optional().meta({ description: 'When a suspended member tries to sign in.' }),
});
export type Problem = z.output<typeof Problem>;

export const Failure = z.object({ success: z.literal(false), error: Problem }).meta({ id: 'Failure' });

const OUTAGE_RETRY_SECONDS = 2;

/** What the caller is told. Only errors that were worded for them keep their message. */
export function problemOf(error: unknown): Problem {
  if (error instanceof Suspended)
    return { code: error.code, message: error.message, appealToken: error.appealToken };
  if (error instanceof Refusal) return { code: error.code, message: error.message, details: error.details };
  if (error instanceof RateLimited) {
    return { code: 'RATE_LIMIT_EXCEEDED', message: error.message, retryAfter: error.retryAfter };
  }
  if (isStorageFull(error)) {
    return { code: 'SERVICE_UNAVAILABLE', message: 'The server has no room to store this.', retryAfter: 60 };
  }
  if (isOutage(error)) {
    const message =
      error instanceof Unavailable ? error.message : 'A store that Kith depends on is out of reach.';
    return { code: 'SERVICE_UNAVAILABLE', message, retryAfter: OUTAGE_RETRY_SECONDS };
  }
  return { code: 'INTERNAL_ERROR', message: 'Something went wrong on our side.' };
}

export function failure(problem: Problem): { status: number; body: string } {
  return { status: STATUSES[problem.code], body: JSON.stringify({ success: false, error: problem }) };
}
