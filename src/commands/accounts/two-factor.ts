import { TOTP } from 'otpauth';
import { conflict, type Refusal, unauthorized } from '../../domain/refusal.ts';
import type { Caller } from '../../operations/accounts/authentication.ts';
import { SECOND } from '../../platform/clock.ts';
import { RateLimited } from '../../platform/cluster/rate-limits.ts';
import { requireMember } from '../../projections/accounts/queries.ts';
import { credentialsOf } from '../../vault/credentials.ts';
import { enableSecret, proposeSecret, removeSecret, tryCode } from '../../vault/second-factors.ts';
import { ownerOfToken, spendToken, type Token } from '../../vault/tokens.ts';
import type { AnyCommand } from '../engine/command.ts';
import { changeCredentials, signInMethods } from './credentials.ts';
import { reportIncident } from './incidents.ts';
import { type Proof, requireFreshProof, requireNotImpersonated } from './proof.ts';
import { type Device, type Grant, startSession } from './sessions.ts';

const alreadyOn = (): Refusal => conflict('Two-factor sign-in is on already.');
const notSetUp = (): Refusal => conflict('Two-factor sign-in has not been set up. Call setup-2fa first.');
const staleChallenge = (): Refusal =>
  unauthorized('The two-factor token is invalid or has expired. Sign in again.');

async function requireCode(command: AnyCommand, memberId: string, code: string): Promise<void> {
  const { services, now } = command;
  const verdict = await tryCode(services.vault, memberId, code, now);
  if (verdict.outcome === 'no secret') throw notSetUp();
  if (verdict.outcome === 'wrong') throw unauthorized('The code is wrong, or has been used.');
  if (verdict.outcome === 'locked') {
    const secondsLeft = Math.ceil((verdict.until.getTime() - now.getTime()) / SECOND);
    throw new RateLimited({ isAllowed: false, limit: 0, remaining: 0, secondsLeft });
  }
  if (verdict.outcome === 'recovery code')
    await reportIncident(command, services.db, memberId, 'recoveryCodeUsed');
}

export async function setUpTwoFactor(
  { services, view }: AnyCommand,
  caller: Caller,
): Promise<{ secret: string; otpauthUrl: string }> {
  requireNotImpersonated(caller);
  const { email } = await requireMember(view, caller.id);
  const secret = await proposeSecret(services.vault, caller.id);
  if (!secret) throw alreadyOn();
  const totp = new TOTP({ issuer: services.settings.SITE_NAME, label: email, secret });
  return { secret: secret.base32, otpauthUrl: totp.toString() };
}

/** Gives the recovery codes. */
export async function enableTwoFactor(command: AnyCommand, caller: Caller, code: string): Promise<string[]> {
  requireNotImpersonated(caller);
  if ((await signInMethods(command.services, caller.id)).twoFactorEnabled) throw alreadyOn();
  await requireCode(command, caller.id, code);
  return changeCredentials(command, caller, 'twoFactorEnabled', async (tx) => {
    const recoveryCodes = await enableSecret(command.services.vault, tx, caller.id);
    if (!recoveryCodes) throw conflict('The set-up has changed in the meantime. Please try again.');
    return recoveryCodes;
  });
}

export async function disableTwoFactor(
  command: AnyCommand,
  caller: Caller,
  proof: Proof,
  code: string,
): Promise<void> {
  await requireFreshProof(command, caller, proof);
  if (!(await signInMethods(command.services, caller.id)).twoFactorEnabled)
    throw conflict('Two-factor sign-in is off.');
  await requireCode(command, caller.id, code);
  await changeCredentials(command, caller, 'twoFactorDisabled', (tx) => removeSecret(tx, caller.id));
}

export async function answerChallenge(
  command: AnyCommand,
  twoFactorToken: string,
  code: string,
  device: Device,
): Promise<Grant> {
  const { vault, db } = command.services;
  const token: Token = { purpose: 'second-factor', secret: twoFactorToken };
  const memberId = await ownerOfToken(vault, token, command.now);
  const credentials = memberId && (await credentialsOf(db, memberId));
  if (!credentials) throw staleChallenge();
  await requireCode(command, memberId, code);
  if (!(await spendToken(vault, db, token))) throw staleChallenge();
  return startSession(command, memberId, device, credentials.generation);
}
