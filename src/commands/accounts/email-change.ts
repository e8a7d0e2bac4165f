import * as Profile from '../../domain/accounts/profile.ts';
import type { Caller } from '../../operations/accounts/authentication.ts';
import { isSameSignature } from '../../platform/crypto/signer.ts';
import { enqueue, type JobKind, job } from '../../platform/queue/queue.ts';
import { type Claim, holderOf, releaseOthers, stake } from '../../vault/claims.ts';
import { signForGood } from '../../vault/site-key.ts';
import { ownerOfToken, spendAllTokens, spendTokensFrom, type Token } from '../../vault/tokens.ts';
import type { Vault } from '../../vault/vault.ts';
import type { AnyCommand } from '../engine/command.ts';
import { execute, requireWritable, stateOf } from '../engine/execute.ts';
import { freeIfAbandoned, requireClaim, requireNotKeptForOther, taken } from './claims.ts';
import { changeCredentials } from './credentials.ts';
import { reportIncident } from './incidents.ts';
import { deadLink, LINK_MAIL_JOB } from './mailed-links.ts';
import { type Proof, requireFreshProof } from './proof.ts';

export const CONFIRMATION_JOB: JobKind<{ memberId: string }> = {
  name: 'send-email-confirmation',
  lane: 'account-mail',
  onRestore: 'drop',
  maxAttempts: LINK_MAIL_JOB.maxAttempts,
};

/** So that nobody can use it to fill a stranger's mailbox. */
const REQUESTS = { name: 'changes of email', limit: 5, seconds: 3600 };

/** A link's token names the address that it went to by a signature, so it can never speak for another. */
export async function addressedTo(vault: Vault, email: string, secret: string): Promise<string> {
  return `${secret}.${await signForGood(vault, 'addressee', secret, email)}`;
}

/** As opposed to the token that verifies the present email. */
export const isAddressed = (link: string): boolean => link.includes('.');

export type ChangePurpose = 'change-email' | 'undo-email-change';

interface Link {
  readonly token: Token;
  readonly memberId: string;
  readonly member: Profile.State;
  readonly email: string;
}

async function findLink(
  { services, now }: AnyCommand,
  purpose: ChangePurpose,
  link: string,
  isSpent = false,
): Promise<Link | undefined> {
  const token = { purpose, secret: link.split('.')[0] ?? '' };
  const memberId = await ownerOfToken(services.vault, token, now, { isSpent });
  if (!memberId) return undefined;
  const member = await stateOf(services, Profile.stream(memberId));
  const candidates = purpose === 'change-email' ? [member.newEmail, member.emails.at(-1)] : member.emails;
  for (const email of candidates) {
    if (email && isSameSignature(link, await addressedTo(services.vault, email, token.secret)))
      return { token, memberId, member, email };
  }
}

export async function requireLink(command: AnyCommand, purpose: ChangePurpose, link: string): Promise<Link> {
  const found = await findLink(command, purpose, link);
  if (!found) throw deadLink();
  return found;
}

export async function hasFollowed(
  command: AnyCommand,
  purpose: ChangePurpose,
  link: string,
): Promise<boolean> {
  const spent = await findLink(command, purpose, link, true);
  return spent !== undefined && spent.email === spent.member.emails.at(-1);
}

export async function requestEmailChange(
  command: AnyCommand,
  caller: Caller,
  proof: Proof,
  newEmail: string,
): Promise<void> {
  const { vault, db, limits } = command.services;
  await requireFreshProof(command, caller, proof);
  await limits.require(REQUESTS, caller.id);
  const claim: Claim = { kind: 'email', value: newEmail };
  await Promise.all([freeIfAbandoned(command, claim), requireNotKeptForOther(command, newEmail, caller.id)]);
  if (((await holderOf(vault, claim))?.memberId ?? caller.id) !== caller.id) throw taken(claim);
  await execute(command, Profile.stream(caller.id), (member) =>
    Profile.requestEmailChange(member, caller.id, newEmail),
  );
  await db.transaction(async (tx) => {
    await enqueue(tx, [job(CONFIRMATION_JOB, { memberId: caller.id })]);
    await reportIncident(command, tx, caller.id, 'emailChangeRequested');
  });
}

/** The member holds both addresses for a moment. After a crash the link still works, and ends that. */
async function moveTo(command: AnyCommand, { memberId, email }: Link, cause: Profile.Cause): Promise<void> {
  const { vault, db } = command.services;
  const claim: Claim = { kind: 'email', value: email };
  requireWritable(command.services);
  await Promise.all([freeIfAbandoned(command, claim), requireNotKeptForOther(command, email, memberId)]);
  await requireClaim(command, db, claim, memberId);
  await spendAllTokens(db, memberId, ['verify-email', 'reset-password']);
  const { state } = await execute(command, Profile.stream(memberId), (member) =>
    Profile.changeEmail(member, memberId, email, cause),
  );
  await releaseOthers(vault, db, { kind: 'email', value: state.emails.at(-1) ?? email }, memberId);
}

export async function confirmEmailChange(command: AnyCommand, token: string): Promise<void> {
  const { vault, db } = command.services;
  const link = await requireLink(command, 'change-email', token);
  const former = link.member.emails.at(-1) ?? '';
  await stake(vault, db, { kind: 'former email', value: former }, link.memberId, command.now);
  await moveTo(command, link, 'confirmation');
  await spendAllTokens(db, link.memberId, ['change-email']);
}

/** Whoever made the change knew the password, and may have made more changes, whose own undo links now die. */
export async function undoEmailChange(command: AnyCommand, token: string): Promise<void> {
  const link = await requireLink(command, 'undo-email-change', token);
  const { memberId } = link;
  await moveTo(command, link, 'undo');
  await changeCredentials(command, { id: memberId }, 'emailChangeUndone', async (tx) => {
    await spendTokensFrom(command.services.vault, tx, link.token);
    await enqueue(tx, [job(LINK_MAIL_JOB, { purpose: 'reset-password', memberId })]);
  });
}
