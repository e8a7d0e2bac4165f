import type { Caller } from '../../operations/accounts/authentication.ts';
import { releaseIdentities } from '../../vault/claims.ts';
import { credentialsOf, hashPassword, passwordMatches, storePassword } from '../../vault/credentials.ts';
import { ownerOfToken, spendToken } from '../../vault/tokens.ts';
import type { AnyCommand } from '../engine/command.ts';
import { changeCredentials } from './credentials.ts';
import { deadLink, requireOwnerOfLink } from './mailed-links.ts';
import { type Proof, requireFreshProof } from './proof.ts';

export async function changePassword(
  command: AnyCommand,
  caller: Caller,
  proof: Proof,
  newPassword: string,
): Promise<void> {
  await requireFreshProof(command, caller, proof, 'currentPassword');
  const hash = await hashPassword(newPassword);
  await changeCredentials(command, caller, 'passwordChanged', (tx) => storePassword(tx, caller.id, hash));
}

/** Starts no session and leaves the second factor on, so a mailbox alone is never enough to get past it. */
export async function resetPassword(command: AnyCommand, secret: string, newPassword: string): Promise<void> {
  const memberId = await requireOwnerOfLink(command, 'reset-password', secret);
  const hash = await hashPassword(newPassword);
  await changeCredentials(command, { id: memberId }, 'passwordReset', async (tx) => {
    if (!(await spendToken(command.services.vault, tx, { purpose: 'reset-password', secret })))
      throw deadLink();
    await storePassword(tx, memberId, hash);
    // Whoever had the account until now may have linked a provider, to get back in by.
    await releaseIdentities(tx, memberId);
  });
}

/** Few, since whoever finds a used link could otherwise test guesses at the password with it. */
const REPEATED_RESETS = { name: 'repeated resets', limit: 5, seconds: 3600 };

/** Whether this very reset has been made already. */
export async function hasResetWith(
  { services, now }: AnyCommand,
  secret: string,
  password: string,
  purpose: 'reset-password' | 'invitation' = 'reset-password',
): Promise<boolean> {
  const { vault, limits, db } = services;
  const memberId = await ownerOfToken(vault, { purpose, secret }, now, { isSpent: true });
  if (!memberId || !(await limits.use(REPEATED_RESETS, memberId)).isAllowed) return false;
  return passwordMatches(await credentialsOf(db, memberId), password);
}
