import type * as Security from '../../domain/accounts/security.ts';
import { unauthorized } from '../../domain/refusal.ts';
import type { Queryable } from '../../platform/postgres/database.ts';
import type { Services } from '../../services.ts';
import { credentialsOf, lockCredentials, raiseGeneration } from '../../vault/credentials.ts';
import { closeSessions, isOpen } from '../../vault/sessions.ts';
import { spendAllTokens } from '../../vault/tokens.ts';
import type { AnyCommand } from '../engine/command.ts';
import { reportIncident } from './incidents.ts';
import { announceEnded } from './sessions.ts';

/** Whose credentials, and from which session. A reset comes from none. */
interface Owner {
  readonly id: string;
  readonly sessionId?: string;
}

/** Refuses a request whose session was ended, perhaps by a reset, while it was on its way. */
export async function lockFor(tx: Queryable, { id, sessionId }: Owner): Promise<void> {
  const exists = (await lockCredentials(tx, id)) !== undefined;
  if (!exists || (sessionId && !(await isOpen(tx, sessionId)))) throw unauthorized('The session has ended.');
}

/** In one transaction: makes the change, ends every other session and half-done sign-in, and queues the alert. */
export async function changeCredentials<Result>(
  command: AnyCommand,
  owner: Owner,
  kind: Security.Kind,
  change: (tx: Queryable) => Promise<Result>,
): Promise<Result> {
  const { result, ended } = await command.services.db.transaction(async (tx) => {
    await lockFor(tx, owner);
    const result = await change(tx);
    await raiseGeneration(tx, owner.id);
    await spendAllTokens(tx, owner.id, ['reset-password', 'second-factor', 'change-email', 'invitation']);
    await reportIncident(command, tx, owner.id, kind);
    return { result, ended: await closeSessions(tx, { memberId: owner.id, except: owner.sessionId }) };
  });
  await announceEnded(command.services, ended);
  return result;
}

export interface SignInMethods {
  readonly hasPassword: boolean;
  readonly twoFactorEnabled: boolean;
  readonly linkedProviders: string[];
}

export async function signInMethods({ db, settings }: Services, memberId: string): Promise<SignInMethods> {
  const credentials = await credentialsOf(db, memberId);
  const linked = settings.OIDC_PROVIDERS.filter(({ issuer }) => credentials?.issuers.includes(issuer));
  return {
    hasPassword: Boolean(credentials?.passwordHash),
    twoFactorEnabled: Boolean(credentials?.hasSecondFactor),
    linkedProviders: linked.map(({ name }) => name),
  };
}
