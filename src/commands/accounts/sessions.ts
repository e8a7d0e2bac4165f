import * as Member from '../../domain/accounts/member.ts';
import * as Visit from '../../domain/accounts/visits.ts';
import { notFound, unauthorized } from '../../domain/refusal.ts';
import { later, SECOND } from '../../platform/clock.ts';
import type { Topic } from '../../platform/cluster/bus.ts';
import { isOutage } from '../../platform/errors.ts';
import { newId } from '../../platform/ids.ts';
import type { Queryable } from '../../platform/postgres/database.ts';
import { findOpenSession } from '../../projections/accounts/queries.ts';
import type { Services } from '../../services.ts';
import { FIRST_GENERATION, lockCredentials } from '../../vault/credentials.ts';
import { rememberDevice } from '../../vault/devices.ts';
import * as Sessions from '../../vault/sessions.ts';
import { type AnyCommand, idFor } from '../engine/command.ts';
import { execute, stateOf } from '../engine/execute.ts';
import { reportIncident } from './incidents.ts';
import { liftIfDue, refusalFor } from './suspensions.ts';

export type Device = Sessions.Device;

export interface Grant {
  readonly memberId: string;
  readonly token: string;
  readonly refreshToken: string;
  readonly expiresIn: number;
}

export const MOST_SESSIONS_LISTED = 100;

const REFRESHES = { name: 'refreshes of a session', limit: 300, seconds: 60 };

export const sessionsEnded: Topic<{ memberId: string; sessionIds: string[] }> = { name: 'sessions ended' };

function refreshLifetime({ now, services }: AnyCommand): Sessions.Lifetime {
  return { now, expiresAt: later(now, services.settings.REFRESH_TOKEN_TTL_SECONDS * SECOND) };
}

/** Admins must be able to sign in while the log or the core is in trouble, so this may come to nothing. */
async function noteVisit(command: AnyCommand, memberId: string): Promise<void> {
  await execute(command, Visit.stream(idFor(command, 'visit')), () => Visit.record(memberId)).catch(
    (error) => {
      if (!isOutage(error)) throw error;
    },
  );
}

async function grantFor(
  command: AnyCommand,
  session: Sessions.Session,
  refreshToken: string,
): Promise<Grant> {
  const { tokens, settings, db } = command.services;
  const { id: sessionId, memberId } = session;
  if (!(await findOpenSession(db, { sessionId })) && !(await liftIfDue(command, memberId))) {
    await endSessions(command.services, { memberId, only: sessionId });
    const isMember = (await stateOf(command.services, Member.stream(memberId))) === 'registered';
    throw isMember
      ? await refusalFor(command, memberId)
      : unauthorized('The email or the password is wrong.');
  }
  await noteVisit(command, memberId);
  const expiresIn = settings.ACCESS_TOKEN_TTL_SECONDS;
  const expiresAt = later(command.now, expiresIn * SECOND);
  return {
    memberId,
    token: tokens.sign({ memberId, sessionId, expiresAt }, command.now),
    refreshToken,
    expiresIn,
  };
}

/** Refuses a sign-in that a change of credentials has overtaken, and holds off one that comes later. */
export async function requireUnchanged(tx: Queryable, memberId: string, generation: number): Promise<void> {
  if ((await lockCredentials(tx, memberId)) === generation) return;
  throw unauthorized('The credentials have just been changed. Please sign in again.');
}

/** `generation` is that of the credentials that the member has just shown. */
export async function startSession(
  command: AnyCommand,
  memberId: string,
  device: Device,
  generation: number = FIRST_GENERATION,
): Promise<Grant> {
  const { vault, db } = command.services;
  const session = { id: newId(), memberId };
  const refreshToken = await db.transaction(async (tx) => {
    await requireUnchanged(tx, memberId, generation);
    const [token, isNewDevice] = await Promise.all([
      Sessions.openSession(vault, tx, session, device, refreshLifetime(command)),
      rememberDevice(vault, tx, memberId, device, command.now),
    ]);
    if (isNewDevice) await reportIncident(command, tx, memberId, 'newDevice');
    return token;
  });
  return grantFor(command, session, refreshToken);
}

export async function refreshSession(command: AnyCommand, refreshToken: string): Promise<Grant> {
  const { vault, limits } = command.services;
  const sessionId = await Sessions.sessionIdOf(vault, refreshToken);
  if (sessionId) await limits.require(REFRESHES, sessionId);
  const renewal = await Sessions.renewSession(vault, refreshToken, refreshLifetime(command));
  if (renewal.outcome === 'renewed') return grantFor(command, renewal.session, renewal.refreshToken);
  if (renewal.outcome === 'reused') {
    await endSessions(command.services, { memberId: renewal.session.memberId, only: renewal.session.id });
  }
  throw unauthorized('The refresh token is invalid or has expired.');
}

/** Closes the sockets of sessions that have been removed from the vault. */
export async function announceEnded({ bus }: Services, ended: readonly Sessions.Session[]): Promise<void> {
  for (const memberId of new Set(ended.map((session) => session.memberId))) {
    const sessionIds = ended.filter((session) => session.memberId === memberId).map(({ id }) => id);
    await bus.publish(sessionsEnded, { memberId, sessionIds });
  }
}

export async function endSessions(services: Services, choice: Sessions.SessionChoice): Promise<void> {
  await announceEnded(services, await Sessions.closeSessions(services.db, choice));
}

export async function endSession(
  { services, stored }: AnyCommand,
  memberId: string,
  sessionId: string,
): Promise<void> {
  const ended = await Sessions.closeSessions(services.db, { memberId, only: sessionId });
  const isRetry = stored !== undefined;
  if (ended.length === 0 && !isRetry) throw notFound('Session');
  await announceEnded(services, ended);
}

export function listSessions(
  { services, now }: AnyCommand,
  memberId: string,
): Promise<Sessions.SessionDetails[]> {
  return Sessions.sessionsOf(services.db, memberId, now, MOST_SESSIONS_LISTED);
}
