import { Unavailable } from '../platform/errors.ts';
import { withLock } from '../platform/postgres/connection.ts';
import { type Database, onlyRow, type Queryable, sql } from '../platform/postgres/database.ts';
import { eraseAnswersAbout } from './answers.ts';
import type { Vault } from './vault.ts';

const PAUSE_LOCK = 'erasure is paused';

/** While `work` runs, no process destroys a key or a file. A backup relies on that. */
export function withErasurePaused<Result>(db: Database, work: () => Promise<Result>): Promise<Result> {
  return withLock(db.url, PAUSE_LOCK, work);
}

/** Runs something that cannot be undone, or throws for a later retry if erasure is paused. */
export function erasing(db: Database, work: (tx: Queryable) => Promise<void>): Promise<void> {
  return db.transaction(async (tx) => {
    const { allowed } = await onlyRow<{ allowed: boolean }>(
      tx,
      sql`select pg_try_advisory_xact_lock_shared(hashtext(${PAUSE_LOCK})) as allowed`,
    );
    if (!allowed) throw new Unavailable('Erasure is paused for a backup.');
    await work(tx);
  });
}

/** Makes all that was sealed for these members or items unreadable, for good. */
export function erase(vault: Vault, ids: readonly string[]): Promise<void> {
  return erasing(vault.db, async (tx) => {
    await vault.keys.destroy(tx, ids);
    await eraseAnswersAbout(tx, ids);
  });
}
