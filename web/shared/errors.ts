import { KithError } from 'kith/client';

/** Whether the same call may well work later. If it was a write, it may also have worked already. */
export function isPassing(error: unknown): boolean {
  return !(error instanceof KithError) || error.status >= 500 || [408, 429].includes(error.status);
}

/** A sentence for the person at the screen. */
export function describeError(error: unknown): string {
  // A TypeError is all that fetch says of a connection that failed.
  if (error instanceof TypeError) return 'The server cannot be reached.';
  if (error instanceof KithError && error.status === 409 && error.message.includes('Idempotency-Key')) {
    return 'An earlier try may have gone through. Look first, and send this again if you still want it.';
  }
  // The message of a refusal names each field as the API does, which means nothing to a member.
  if (error instanceof KithError && error.details) return Object.values(error.details).flat().join(' ');
  return error instanceof Error ? error.message : String(error);
}
