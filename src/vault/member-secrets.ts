import { type Queryable, sql } from '../platform/postgres/database.ts';
import { releaseAll } from './claims.ts';
import { removeCredentials } from './credentials.ts';
import { closeSessions, type Session } from './sessions.ts';

/** Removes all that the vault holds of a member, but for their keys. Gives the sessions that this ended. */
export async function forgetMember(tx: Queryable, memberId: string): Promise<Session[]> {
  // First, because a sign-in under way holds this row: its session is then among those closed below.
  await removeCredentials(tx, memberId);
  await releaseAll(tx, memberId);
  await tx.query(sql`delete from vault_answers where member_id = ${memberId}`);
  return closeSessions(tx, { memberId });
}
