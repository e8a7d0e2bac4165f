import { forbidden, unauthorized } from '../domain/refusal.ts';
import type { Role } from '../domain/roles.ts';
import * as Visit from '../domain/visits.ts';
import { holderOf } from '../eventstore/vault/claims.ts';
import { passwordMatches } from '../eventstore/vault/credentials.ts';
import * as Sessions from '../eventstore/vault/sessions.ts';
import type { Topic } from '../platform/bus.ts';
import { later, SECOND } from '../platform/clock.ts';
import { isOutage } from '../platform/errors.ts';
import { newId } from '../platform/ids.ts';
import { findOpenSession } from '../projections/members/queries.ts';
import { type AnyCommand, idFor, type Services } from './command.ts';
import { execute } from './execute.ts';

export type Device = Sessions.Device;

/** Who a request or a socket belongs to. */
export interface Caller {
  readonly id: string;
  readonly sessionId: string;
  readonly roles: readonly Role[];
  readonly expiresAt: Date;
}

export interface Grant {
  readonly memberId: string;
  readonly token: string;
  readonly refreshToken: string;
  readonly expiresIn: number;
}

export const sessionsEnded: Topic<{ memberId: string; sessionIds: string[] }> = { name: 'sessions ended' };

/** Asks the database every time, so that a logout holds on every node from its answer on. */
export async function authenticate({ tokens, clock, db }: Services, token: string): Promise<Caller> {
  const claims = tokens.verify(token, clock.now());
  const session = claims && (await findOpenSession(db, { sessionId: claims.sessionId }));
  if (!session) throw unauthorized('The token is invalid or has expired.');
  const { memberId, sessionId, expiresAt } = claims;
  return { id: memberId, sessionId, roles: ['User', ...session.roles], expiresAt };
}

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
  if (!(await findOpenSession(db, { sessionId }))) {
    await endSessions(command.services, { memberId, only: sessionId });
    throw forbidden('This account is suspended.');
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

export async function startSession(command: AnyCommand, memberId: string, device: Device): Promise<Grant> {
  const session = { id: newId(), memberId };
  const refreshToken = await Sessions.openSession(
    command.services.vault,
    session,
    device,
    refreshLifetime(command),
  );
  return grantFor(command, session, refreshToken);
}

export async function logIn(
  command: AnyCommand,
  email: string,
  password: string,
  device: Device,
): Promise<Grant> {
  const { vault, db, limits, settings } = command.services;
  // Slows guessing that comes from many addresses, and ends too soon to keep the owner out for long.
  const guesses = { name: 'login guesses', limit: 2 * settings.RATE_LIMIT_LOGIN, seconds: 60 };
  const account = email.normalize('NFC').toLowerCase();
  await limits.require(guesses, account);

  const holder = await holderOf(vault, { kind: 'email', value: email });
  const matches = await passwordMatches(db, holder?.memberId, password);
  if (!holder || !matches) throw unauthorized('The email or the password is wrong.');
  await limits.reset(guesses, account);
  return startSession(command, holder.memberId, device);
}

export async function refreshSession(command: AnyCommand, refreshToken: string): Promise<Grant> {
  const renewal = await Sessions.renewSession(command.services.vault, refreshToken, refreshLifetime(command));
  if (renewal.outcome === 'renewed') return grantFor(command, renewal.session, renewal.refreshToken);
  if (renewal.outcome === 'reused') {
    await endSessions(command.services, { memberId: renewal.session.memberId, only: renewal.session.id });
  }
  throw unauthorized('The refresh token is invalid or has expired.');
}

export async function endSessions({ db, bus }: Services, choice: Sessions.SessionChoice): Promise<void> {
  const sessionIds = await Sessions.closeSessions(db, choice);
  await bus.publish(sessionsEnded, { memberId: choice.memberId, sessionIds });
}
