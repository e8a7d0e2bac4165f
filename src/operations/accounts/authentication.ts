import type { Role } from '../../domain/accounts/roles.ts';
import { forbidden, unauthorized } from '../../domain/refusal.ts';
import { findOpenSession } from '../../projections/accounts/queries.ts';
import type { Services } from '../../services.ts';

/** Who a request or a socket belongs to. */
export interface Caller {
  readonly id: string;
  readonly sessionId: string;
  readonly roles: readonly Role[];
  /** When the session ends, unless it is renewed. Never before the token expires. */
  readonly expiresAt: Date;
  /** The admin who is acting as this member, if one is. */
  readonly impersonatorId?: string;
}

/** The caller as their session now stands, if it is still open. */
export async function currentCaller(
  { db, clock }: Services,
  known: Pick<Caller, 'id' | 'sessionId' | 'expiresAt'>,
): Promise<Caller | undefined> {
  const { id, sessionId } = known;
  const session = await findOpenSession(db, { sessionId });
  if (!session) return undefined;
  const expiresAt = new Date(Math.max(known.expiresAt.getTime(), Date.parse(session.expiresAt)));
  if (expiresAt <= clock.now()) return undefined;
  const impersonatorId = session.impersonatorId ?? undefined;
  return { id, sessionId, roles: ['User', ...session.roles], expiresAt, impersonatorId };
}

/** Asks the database every time, so that a logout holds on every node from its answer on. */
export async function authenticate(services: Services, token: string): Promise<Caller> {
  const claims = services.tokens.verify(token, services.clock.now());
  const caller = claims && (await currentCaller(services, { ...claims, id: claims.memberId }));
  if (!caller) throw unauthorized('The token is invalid or has expired.');
  return caller;
}

export function requireOwn(claimed: unknown, caller: Caller | undefined): void {
  if (claimed === caller?.id) return;
  throw forbidden('The user named in the request is not the one that the token belongs to.');
}
