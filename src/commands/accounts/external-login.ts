import { randomInt } from 'node:crypto';
import * as Member from '../../domain/accounts/member.ts';
import { imitatesStaff } from '../../domain/accounts/names.ts';
import * as Profile from '../../domain/accounts/profile.ts';
import { conflict, found, invalid, notFound, Refusal, unauthorized } from '../../domain/refusal.ts';
import type { Caller } from '../../operations/accounts/authentication.ts';
import { Unavailable } from '../../platform/errors.ts';
import { type Assertion, type ShownToken, verifyIdToken } from '../../platform/oidc/verify.ts';
import type { Services } from '../../services.ts';
import { holderOf, identityClaim, releaseIdentities } from '../../vault/claims.ts';
import { credentialsOf, credentialsOfHolder } from '../../vault/credentials.ts';
import { spendIdToken, unspendIdToken } from '../../vault/id-tokens.ts';
import { type AnyCommand, stepOf } from '../engine/command.ts';
import { execute, stateOf } from '../engine/execute.ts';
import { freeIfAbandoned, requireClaim } from './claims.ts';
import { changeCredentials, lockFor } from './credentials.ts';
import { reportIncident } from './incidents.ts';
import { register } from './members.ts';
import { requireNotImpersonated } from './proof.ts';
import { type Device, type Grant, startSession } from './sessions.ts';
import { type Challenge, signIn } from './sign-in.ts';

/** What is known of someone who may turn out to have no account yet. */
export interface Newcomer extends Partial<Member.Identity> {
  readonly isEmailVerified: boolean;
  /** What they are called at the provider. */
  readonly nickname?: string;
  readonly inviteCode?: string;
}

const SUFFIX_DIGITS = 6;

async function requireAssertion(
  { services, now }: AnyCommand,
  providerName: string,
  shown: ShownToken,
): Promise<Assertion> {
  const providers = services.settings.OIDC_PROVIDERS;
  if (providers.length === 0) throw new Unavailable('No sign-in provider is configured.');
  const provider = providers.find(({ name }) => name === providerName);
  if (!provider)
    throw invalid('provider', `This must be one of ${providers.map(({ name }) => name).join(', ')}.`);
  const assertion = await verifyIdToken(provider, shown, now);
  if (!assertion) throw unauthorized('The ID token is invalid, has expired or holds another nonce.');
  return assertion;
}

/** A token is accepted once. One that came to nothing may be shown again, as with another username. */
export async function withIdToken<Result>(
  command: AnyCommand,
  providerName: string,
  shown: ShownToken,
  use: (assertion: Assertion) => Promise<Result>,
): Promise<Result> {
  const { vault } = command.services;
  const assertion = await requireAssertion(command, providerName, shown);
  if (!(await spendIdToken(vault, assertion)))
    throw unauthorized('The ID token has been used. Get a new one.');
  try {
    return await use(assertion);
  } catch (error) {
    await unspendIdToken(vault, assertion);
    throw error;
  }
}

/** Never from the email, which is not public. */
async function inventUsername(
  { vault, settings }: Services,
  { nickname, fullName }: Newcomer,
): Promise<string> {
  const most = settings.MAX_USERNAME_LENGTH;
  const hint = nickname && !nickname.includes('@') ? nickname : (fullName ?? '');
  const ascii = hint.normalize('NFKD').replace(/\W/g, '').slice(0, most);
  const plain = imitatesStaff(ascii, settings.SITE_NAME) ? '' : ascii;
  if (plain.length >= 3 && !(await holderOf(vault, { kind: 'username', value: plain }))) return plain;
  const suffix = String(randomInt(10 ** (SUFFIX_DIGITS - 1), 10 ** SUFFIX_DIGITS));
  return `${(plain || 'member').slice(0, Math.max(most - SUFFIX_DIGITS, 0))}${suffix}`.slice(0, most);
}

/** An equal email proves nothing: a provider may let anyone claim any address, and so does registering here. */
function explainTakenEmail(error: unknown): never {
  if (!(error instanceof Refusal && error.details?.email)) throw error;
  const message = 'An account with this email exists. Sign in to it, and then link this provider.';
  throw new Refusal('CONFLICT', message, error.details);
}

async function signUp(
  command: AnyCommand,
  assertion: Assertion,
  newcomer: Newcomer,
  { address }: Device,
): Promise<string> {
  const { email, timeZone, inviteCode } = newcomer;
  if (!email) throw invalid('email', 'The ID token holds no email, so a new account needs one here.');
  const given = Member.completeNames(newcomer);
  const username = newcomer.username ?? (await inventUsername(command.services, { ...newcomer, ...given }));
  const names = given.fullName ? given : Member.completeNames({ fullName: username });
  const identity = { email, username, timeZone, ...names };
  const memberId = await register(command, identity, identityClaim(assertion), { address, inviteCode }).catch(
    explainTakenEmail,
  );
  if (newcomer.isEmailVerified) {
    // A command acts on a stream only once, and registering has already used this one.
    const verifying = stepOf(command, 'verification');
    await execute(verifying, Profile.stream(memberId), (member) => Profile.verifyEmail(member, memberId));
  }
  return memberId;
}

export async function signInExternally(
  command: AnyCommand,
  assertion: Assertion,
  newcomer: Newcomer,
  device: Device,
): Promise<Grant | Challenge> {
  const { services } = command;
  const credentials = await credentialsOfHolder(services.vault, identityClaim(assertion));
  const isMember =
    credentials && (await stateOf(services, Member.stream(credentials.memberId))) === 'registered';
  if (isMember) return signIn(command, credentials, device);
  return startSession(command, await signUp(command, assertion, newcomer, device), device);
}

export async function linkProvider(command: AnyCommand, caller: Caller, assertion: Assertion): Promise<void> {
  requireNotImpersonated(caller);
  const { vault, db } = command.services;
  const claim = identityClaim(assertion);
  if ((await holderOf(vault, claim))?.memberId === caller.id) return;
  await freeIfAbandoned(command, claim);
  await db.transaction(async (tx) => {
    await lockFor(tx, caller);
    if ((await credentialsOf(tx, caller.id))?.issuers.includes(assertion.issuer)) {
      throw conflict('Another identity at this provider is linked already. Unlink it first.');
    }
    await requireClaim(command, tx, claim, caller.id);
    await reportIncident(command, tx, caller.id, 'providerLinked');
  });
}

export async function unlinkProvider(
  command: AnyCommand,
  caller: Caller,
  providerName: string,
): Promise<void> {
  requireNotImpersonated(caller);
  const providers = command.services.settings.OIDC_PROVIDERS;
  const { issuer } = found(
    providers.find(({ name }) => name === providerName),
    'Linked provider',
  );
  await changeCredentials(command, caller, 'providerUnlinked', async (tx) => {
    const credentials = await credentialsOf(tx, caller.id);
    if (!credentials?.issuers.includes(issuer)) throw notFound('Linked provider');
    if (!credentials.passwordHash && credentials.issuers.length === 1) {
      throw conflict('This is your only way to sign in. Set a password first.');
    }
    await releaseIdentities(tx, caller.id, issuer);
  });
}
