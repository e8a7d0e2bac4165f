import { forbidden, invalid, unauthorized } from '../../domain/refusal.ts';
import type { Caller } from '../../operations/accounts/authentication.ts';
import { earlier, MINUTE } from '../../platform/clock.ts';
import { type ShownToken, verifyIdToken } from '../../platform/oidc/verify.ts';
import { holderOf, identityClaim } from '../../vault/claims.ts';
import { type Credentials, credentialsOf, passwordMatches } from '../../vault/credentials.ts';
import { spendIdToken } from '../../vault/id-tokens.ts';
import type { AnyCommand } from '../engine/command.ts';

export interface Proof extends Partial<ShownToken> {
  readonly password?: string;
}

const FRESH_FOR_MS = 5 * MINUTE;
const TRIES = { name: 'proofs', limit: 5, seconds: 15 * 60 };

export function requireNotImpersonated({ impersonatorId }: Caller): void {
  if (impersonatorId) throw forbidden('This cannot be done while impersonating a member.');
}

async function isFreshlyVouchedFor(
  { services, now }: AnyCommand,
  { memberId, issuers }: Credentials,
  shown: ShownToken,
): Promise<boolean> {
  const linked = services.settings.OIDC_PROVIDERS.filter(({ issuer }) => issuers.includes(issuer));
  const checks = linked.map((provider) => verifyIdToken(provider, shown, now));
  // One provider being down must not stop a token from another.
  const settled = await Promise.allSettled(checks);
  const assertion =
    settled.flatMap((check) => (check.status === 'fulfilled' && check.value) || [])[0] ??
    (await Promise.all(checks))[0];
  if (!assertion || assertion.issuedAt < earlier(now, FRESH_FOR_MS)) return false;
  const holder = await holderOf(services.vault, identityClaim(assertion));
  return holder?.memberId === memberId && spendIdToken(services.vault, assertion);
}

/** A token alone is not enough for what cannot be undone: the member must show again that it is them. */
export async function requireFreshProof(
  command: AnyCommand,
  caller: Caller,
  { password, idToken, nonce }: Proof,
  passwordField = 'password',
): Promise<void> {
  requireNotImpersonated(caller);
  const { db, limits } = command.services;
  const credentials = await credentialsOf(db, caller.id);
  if (!credentials) throw unauthorized('The session has ended.');

  if (credentials.passwordHash) {
    if (!password) throw invalid(passwordField, 'This is required.');
    await limits.require(TRIES, caller.id);
    if (!(await passwordMatches(credentials, password))) throw unauthorized('The password is wrong.');
  } else {
    if (!idToken) throw invalid('idToken', 'This account has no password, so a fresh ID token is required.');
    await limits.require(TRIES, caller.id);
    if (!(await isFreshlyVouchedFor(command, credentials, { idToken, nonce }))) {
      throw unauthorized('The ID token is not yours, has been used, or is more than five minutes old.');
    }
  }
  await limits.reset(TRIES, caller.id);
}
