import { type Queryable, sql } from '../platform/postgres/database.ts';
import type { Lifetime, Session } from './sessions.ts';

/** When the session last got an access token of its own, if it is still open. */
export async function lastRefreshOf(db: Queryable, sessionId: string): Promise<Date | undefined> {
  const [session] = await db.query<{ refreshed_at: string }>(
    sql`select refreshed_at from vault_sessions where id = ${sessionId}`,
  );
  return session && new Date(session.refreshed_at);
}

/** A session with no refresh token, which goes when the admin's does. Opens none if that has just gone. */
export async function openImpersonation(
  db: Queryable,
  session: Session,
  adminSessionId: string,
  { now, expiresAt }: Lifetime,
): Promise<void> {
  await db.query(sql`
    insert into vault_sessions (id, member_id, admin_session_id, created_at, refreshed_at, expires_at)
    select ${session.id}, member.member_id, admin.id, ${now}, ${now}, ${expiresAt}
    from vault_credentials member, vault_sessions admin
    where member.member_id = ${session.memberId} and admin.id = ${adminSessionId} for share
    on conflict do nothing`);
}

/** Gives the id of the admin's own session, to the first who asks. */
export async function closeImpersonation(db: Queryable, sessionId: string): Promise<string | undefined> {
  const [closed] = await db.query<{ admin_session_id: string }>(sql`
    delete from vault_sessions where id = ${sessionId} and admin_session_id is not null returning admin_session_id`);
  return closed?.admin_session_id;
}

export function closeImpersonationsBy(db: Queryable, adminId: string): Promise<Session[]> {
  return db.query<Session>(sql`
    delete from vault_sessions where admin_session_id in (select id from vault_sessions where member_id = ${adminId})
    returning id, member_id as "memberId"`);
}
