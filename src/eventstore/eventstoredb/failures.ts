import { AccessDeniedError, NotLeaderError, TimeoutError, UnavailableError } from '@eventstore/db-client';
import { errorCode, errorMessage, OperatorError, Unavailable } from '../../platform/errors.ts';

// gRPC's cancelled, deadline exceeded, resource exhausted, internal (a reset stream) and unavailable.
// The client passes some of them on raw, so its error classes are not enough.
const BROKEN_CALL_CODES = /^(1|4|8|13|14)$/;
// These come with no code.
const NO_CHANNEL = /^(Failed to discover|Channel has been shut down)/;

/** Whether the connection is no longer to be trusted. */
export function isBrokenConnection(error: unknown): boolean {
  return (
    error instanceof UnavailableError ||
    BROKEN_CALL_CODES.test(errorCode(error) ?? '') ||
    NO_CHANNEL.test(errorMessage(error))
  );
}

/** Puts an error of the client in Kith's terms. */
export function translate(error: unknown): unknown {
  // The server answered both of these, and the client turns to the new leader by itself.
  const isPassing = error instanceof TimeoutError || error instanceof NotLeaderError;
  if (isPassing || isBrokenConnection(error)) {
    return new Unavailable('EventStoreDB is out of reach.', { cause: error });
  }
  if (error instanceof AccessDeniedError) {
    return new OperatorError('EventStoreDB denied access. Check the user and password in EVENTSTORE_URL.');
  }
  return error;
}
