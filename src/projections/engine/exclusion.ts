import { pause } from '../../platform/concurrency/background.ts';
import { OperatorError } from '../../platform/errors.ts';
import { withConnectionUntil } from '../../platform/postgres/connection.ts';
import type { Database } from '../../platform/postgres/database.ts';

const LOCK = 'replacing read models';
const POLL_MS = 200;

/** A rebuild or a verification is in the way. */
export class Busy extends OperatorError {
  constructor() {
    super('The read models are being rebuilt or verified. Try again when that is over.');
  }
}

interface Terms {
  /** Only keeps rebuilds out, and lets in others who ask for no more. */
  readonly isShared?: boolean;
  /** Waits its turn instead of throwing `Busy`. */
  readonly waits?: boolean;
  readonly signal?: AbortSignal;
}

/** Runs `work` while no other process replaces read models. Its signal also fires if the lock is lost. */
export function excludingRebuilds<Result>(
  db: Database,
  { isShared, waits, signal = new AbortController().signal }: Terms,
  work: (signal: AbortSignal) => Promise<Result>,
): Promise<Result> {
  const attempt = `select pg_try_advisory_lock${isShared ? '_shared' : ''}(hashtext($1)) as taken`;
  return withConnectionUntil(db.url, signal, async (client, ended) => {
    try {
      while (!(await client.query(attempt, [LOCK])).rows[0].taken) {
        if (!waits) throw new Busy();
        await pause(POLL_MS, ended);
        ended.throwIfAborted();
      }
      ended.throwIfAborted();
      return await work(ended);
    } catch (error) {
      signal.throwIfAborted();
      throw ended.aborted ? new OperatorError('The connection to the database was lost.') : error;
    }
  });
}
