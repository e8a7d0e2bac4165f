import { unauthorized } from '../../domain/refusal.ts';
import { canonicalEmail } from '../../domain/spelling.ts';
import { type Credentials, credentialsOfHolder, passwordMatches } from '../../vault/credentials.ts';
import { issueToken } from '../../vault/tokens.ts';
import type { AnyCommand } from '../engine/command.ts';
import { type Device, type Grant, requireUnchanged, startSession } from './sessions.ts';

/** What a member with a second factor gets in place of a session. */
export interface Challenge {
  readonly twoFactorToken: string;
}

/** Every first factor ends here, so none can skip the second. */
export async function signIn(
  command: AnyCommand,
  credentials: Credentials,
  device: Device,
): Promise<Grant | Challenge> {
  const { memberId, generation, hasSecondFactor } = credentials;
  if (!hasSecondFactor) return startSession(command, memberId, device, generation);

  const { vault, db } = command.services;
  const { secret } = await db.transaction(async (tx) => {
    await requireUnchanged(tx, memberId, generation);
    return issueToken(vault, tx, memberId, 'second-factor', command.now);
  });
  return { twoFactorToken: secret };
}

export async function logIn(
  command: AnyCommand,
  email: string,
  password: string,
  device: Device,
): Promise<Grant | Challenge> {
  const { vault, limits, settings } = command.services;
  // Slows guessing that comes from many addresses, and ends too soon to keep the owner out for long.
  const guesses = { name: 'login guesses', limit: 2 * settings.RATE_LIMIT_LOGIN, seconds: 60 };
  const account = canonicalEmail(email);
  await limits.require(guesses, account);

  const credentials = await credentialsOfHolder(vault, { kind: 'email', value: email });
  const matches = await passwordMatches(credentials, password);
  if (!credentials || !matches) throw unauthorized('The email or the password is wrong.');
  await limits.reset(guesses, account);
  return signIn(command, credentials, device);
}
