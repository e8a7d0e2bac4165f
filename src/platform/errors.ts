/** A fault in set-up or usage, worded for the operator. It is shown without a stack trace. */
export class OperatorError extends Error {}

/** A store is down or a feature is not configured: the same call may succeed later. */
export class Unavailable extends Error {}

const NETWORK_CODES = /^(ECONNREFUSED|ECONNRESET|EPIPE|ETIMEDOUT|ENOTFOUND|EAI_AGAIN|EHOSTUNREACH)$/;
// Connection faults, exhausted resources, shutdowns and cancellations, deadlocks, lock timeouts;
// and a missing table, which is a dropped read model that its projector is about to rebuild.
const PASSING_SQL_STATES = /^(08...|53...|57...|40P01|40001|55P03|42P01)$/;
// The pg driver gives these no code.
const LOST_CONNECTION =
  /^(Connection terminated|timeout exceeded when trying|Client has encountered|Client was closed)/;

export function errorCode(error: unknown): string | undefined {
  return error instanceof Error && 'code' in error ? String(error.code) : undefined;
}

export function errorMessage(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** A disk is full or read-only, or the database takes no writes. */
export function isStorageFull(error: unknown): boolean {
  if (!(error instanceof Error)) return false;
  return /^(ENOSPC|EDQUOT|EROFS|53100|25006)$/.test(errorCode(error) ?? '') || isStorageFull(error.cause);
}

/** Whether an error says that something is out of reach for now, rather than that the call was wrong. */
export function isOutage(error: unknown): boolean {
  if (error instanceof Unavailable || isStorageFull(error)) return true;
  if (!(error instanceof Error)) return false;
  const code = errorCode(error) ?? '';
  const couldNotConnect = 'syscall' in error && error.syscall === 'connect';
  return (
    couldNotConnect ||
    NETWORK_CODES.test(code) ||
    PASSING_SQL_STATES.test(code) ||
    LOST_CONNECTION.test(error.message)
  );
}
