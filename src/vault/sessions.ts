import { randomBytes } from 'node:crypto';
import { earlier, SECOND } from '../platform/clock.ts';
import { type Queryable, sql } from '../platform/postgres/database.ts';
import type { Vault } from './vault.ts';

export interface Session {
  readonly id: string;
  readonly memberId: string;
}

export interface Device {
  readonly userAgent?: string;
  readonly address?: string;
}

export interface Lifetime {
  readonly now: Date;
  readonly expiresAt: Date;
}

/** Lets the other tabs of a browser present a token that one of them has just replaced. */
const GRACE_MS = 30 * SECOND;

async function issueRefreshToken(
  vault: Vault,
  tx: Queryable,
  sessionId: string,
  expiresAt: Date,
  predecessor: Buffer | null,
): Promise<string> {
  const token = randomBytes(32).toString('base64url');
  await tx.query(sql`
    insert into vault_refresh_tokens (digest, session_id, predecessor, expires_at)
    values (${vault.digest(token)}, ${sessionId}, ${predecessor}, ${expiresAt})`);
  return token;
}

/** Gives the session's first refresh token. */
export async function openSession(
  vault: Vault,
  tx: Queryable,
  session: Session,
  device: Device,
  { now, expiresAt }: Lifetime,
): Promise<string> {
  await tx.query(sql`
    insert into vault_sessions (id, member_id, created_at, refreshed_at, expires_at, user_agent, address)
    values (${session.id}, ${session.memberId}, ${now}, ${now}, ${expiresAt}, ${device.userAgent}, ${device.address})`);
  return issueRefreshToken(vault, tx, session.id, expiresAt, null);
}

export async function sessionIdOf(vault: Vault, refreshToken: string): Promise<string | undefined> {
  const [token] = await vault.db.query<{ session_id: string }>(
    sql`select session_id from vault_refresh_tokens where digest = ${vault.digest(refreshToken)}`,
  );
  return token?.session_id;
}

export type Renewal =
  | { readonly outcome: 'renewed'; readonly session: Session; readonly refreshToken: string }
  | { readonly outcome: 'reused'; readonly session: Session }
  | { readonly outcome: 'unknown' };

/**
 * A refresh token stays good until its successor has been used, because some clients never store the
 * successor. Seeing it after that means that two parties hold the session.
 */
export function renewSession(
  vault: Vault,
  refreshToken: string,
  { now, expiresAt }: Lifetime,
): Promise<Renewal> {
  const digest = vault.digest(refreshToken);
  return vault.db.transaction(async (tx) => {
    const [token] = await tx.query<Session & { predecessor: Buffer | null; reused: boolean | null }>(sql`
      select s.id, s.member_id as "memberId", t.predecessor, t.superseded_at < ${earlier(now, GRACE_MS)} as reused
      from vault_refresh_tokens t join vault_sessions s on s.id = t.session_id
      where t.digest = ${digest} and t.expires_at > ${now}
      for update of s`);
    if (!token) return { outcome: 'unknown' };
    const session = { id: token.id, memberId: token.memberId };
    if (token.reused) return { outcome: 'reused', session };

    await tx.query(sql`
      update vault_refresh_tokens set superseded_at = ${now}
      where digest = ${token.predecessor} and superseded_at is null`);
    await tx.query(
      sql`update vault_sessions set refreshed_at = ${now}, expires_at = ${expiresAt} where id = ${session.id}`,
    );
    const successor = await issueRefreshToken(vault, tx, session.id, expiresAt, digest);
    return { outcome: 'renewed', session, refreshToken: successor };
  });
}

/** All of a member's sessions, unless narrowed. */
export interface SessionChoice {
  readonly memberId: string;
  readonly only?: string;
  readonly except?: string;
}

/** Gives those that were closed, and with them the impersonations that were started from them. */
export function closeSessions(tx: Queryable, { memberId, only, except }: SessionChoice): Promise<Session[]> {
  return tx.query<Session>(sql`
    with chosen as (
      select id from vault_sessions
      where member_id = ${memberId} and id = coalesce(${only}, id) and id is distinct from ${except})
    delete from vault_sessions where id = any(array(
      select id from chosen union select s.id from chosen join vault_sessions s on s.admin_session_id = chosen.id))
    returning id, member_id as "memberId"`);
}

export async function isOpen(tx: Queryable, sessionId: string): Promise<boolean> {
  return (await tx.query(sql`select from vault_sessions where id = ${sessionId}`)).length > 0;
}

export interface SessionDetails {
  readonly id: string;
  readonly createdAt: string;
  readonly refreshedAt: string;
  readonly expiresAt: string;
  readonly userAgent: string | null;
  readonly ipAddress: string | null;
  readonly isImpersonation: boolean;
}

/** The most recently refreshed first. */
export function sessionsOf(
  db: Queryable,
  memberId: string,
  now: Date,
  limit: number,
): Promise<SessionDetails[]> {
  return db.query<SessionDetails>(sql`
    select id, created_at as "createdAt", refreshed_at as "refreshedAt", expires_at as "expiresAt",
      user_agent as "userAgent", address as "ipAddress", admin_session_id is not null as "isImpersonation"
    from vault_sessions where member_id = ${memberId} and expires_at > ${now}
    order by refreshed_at desc, id desc limit ${limit}`);
}

export async function forgetSessionsExpiredBefore(db: Queryable, time: Date): Promise<void> {
  await db.query(sql`delete from vault_sessions where expires_at < ${time}`);
  await db.query(sql`delete from vault_refresh_tokens where expires_at < ${time}`);
}
