import * as Impersonation from '../../domain/accounts/impersonation.ts';
import { conflict, forbidden, found, unauthorized } from '../../domain/refusal.ts';
import type { Caller } from '../../operations/accounts/authentication.ts';
import { later, SECOND } from '../../platform/clock.ts';
import { adminIds, findAddressee } from '../../projections/accounts/queries.ts';
import { closeImpersonation, lastRefreshOf, openImpersonation } from '../../vault/impersonations.ts';
import type { Session } from '../../vault/sessions.ts';
import { type AnyCommand, idFor } from '../engine/command.ts';
import { execute } from '../engine/execute.ts';
import { reportIncident } from './incidents.ts';
import { announceEnded, type Grant } from './sessions.ts';

/** An access token that cannot be refreshed. */
export type AccessGrant = Omit<Grant, 'refreshToken'>;

/** Cut short where going back and forth would otherwise keep an admin's token alive without their refresh token. */
async function expiryFor(
  { services, now }: AnyCommand,
  adminSessionId: string,
  seconds: number,
): Promise<Date> {
  const { ACCESS_TOKEN_TTL_SECONDS, IMPERSONATION_TTL_SECONDS } = services.settings;
  const refreshedAt = await lastRefreshOf(services.db, adminSessionId);
  if (!refreshedAt) throw unauthorized('The session has ended.');
  const latest = later(refreshedAt, (ACCESS_TOKEN_TTL_SECONDS + IMPERSONATION_TTL_SECONDS) * SECOND);
  return new Date(Math.min(later(now, seconds * SECOND).getTime(), latest.getTime()));
}

function tokenFor(
  { services, now }: AnyCommand,
  { id: sessionId, memberId }: Session,
  expiresAt: Date,
): AccessGrant {
  const token = services.tokens.sign({ memberId, sessionId, expiresAt }, now);
  return { memberId, token, expiresIn: Math.floor((expiresAt.getTime() - now.getTime()) / SECOND) };
}

export async function impersonate(
  command: AnyCommand,
  admin: Caller,
  memberId: string,
  reason: string,
): Promise<AccessGrant> {
  const { services, now } = command;
  const { db, settings } = services;
  found(await findAddressee(db, { id: memberId }), 'Member');
  if ((await adminIds(db)).includes(memberId)) throw forbidden('An admin cannot be impersonated.');

  const session = { id: idFor(command, 'impersonation'), memberId };
  const expiresAt = await expiryFor(command, admin.sessionId, settings.IMPERSONATION_TTL_SECONDS);
  // The record comes first, so that there is never a session without one.
  const { state } = await execute(command, Impersonation.stream(session.id), (before) =>
    Impersonation.start(before, { impersonationId: session.id, adminId: admin.id, memberId }, reason),
  );
  if (state === 'started') {
    await db.transaction(async (tx) => {
      await reportIncident(command, tx, memberId, 'impersonated');
      await openImpersonation(tx, session, admin.sessionId, { now, expiresAt });
    });
  }
  return tokenFor(command, session, expiresAt);
}

export async function exitImpersonation(command: AnyCommand, caller: Caller): Promise<AccessGrant> {
  const { services } = command;
  const { id: memberId, sessionId, impersonatorId: adminId } = caller;
  if (!adminId) throw conflict('You are not impersonating anyone.');

  await execute(command, Impersonation.stream(sessionId), (state) =>
    Impersonation.end(state, { impersonationId: sessionId, adminId, memberId }),
  );
  const adminSessionId = await closeImpersonation(services.db, sessionId);
  if (!adminSessionId) throw unauthorized('The session has ended.');
  await announceEnded(services, [{ id: sessionId, memberId }]);
  const expiresAt = await expiryFor(command, adminSessionId, services.settings.ACCESS_TOKEN_TTL_SECONDS);
  return tokenFor(command, { id: adminSessionId, memberId: adminId }, expiresAt);
}
