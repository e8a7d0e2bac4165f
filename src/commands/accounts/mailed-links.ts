import * as Profile from '../../domain/accounts/profile.ts';
import { conflict, invalid, type Refusal } from '../../domain/refusal.ts';
import { earlier, HOUR, SECOND } from '../../platform/clock.ts';
import { type Allowance, RateLimited } from '../../platform/cluster/rate-limits.ts';
import type { Queryable } from '../../platform/postgres/database.ts';
import { enqueue, type JobKind, job } from '../../platform/queue/queue.ts';
import { requireMember } from '../../projections/accounts/queries.ts';
import { holderOf } from '../../vault/claims.ts';
import { issuedSince, ownerOfToken, spendAllTokens } from '../../vault/tokens.ts';
import type { AnyCommand, Command } from '../engine/command.ts';
import { execute, stateOf } from '../engine/execute.ts';

/** Each is also the last part of the path of the page that its link opens. */
export type LinkPurpose = 'verify-email' | 'reset-password';

export const LINK_MAIL_JOB: JobKind<{ purpose: LinkPurpose; memberId?: string }> = {
  name: 'send-account-link',
  lane: 'account-mail',
  onRestore: 'drop',
  // Some 28 hours, which outlasts a provider's daily quota.
  maxAttempts: 14,
};

/** For each member and purpose. */
const LINKS_PER_HOUR = 3;

/** Counts the links that exist. One whose mail did not go has been withdrawn. */
export async function linkAllowance(
  db: Queryable,
  memberId: string,
  purpose: LinkPurpose,
  now: Date,
): Promise<Allowance> {
  const start = earlier(now, HOUR);
  const sent = await issuedSince(db, memberId, purpose, start);
  const remaining = Math.max(LINKS_PER_HOUR - sent.length, 0);
  const secondsLeft = Math.ceil(((sent[0] ?? now).getTime() - start.getTime()) / SECOND);
  return { isAllowed: remaining > 0, limit: LINKS_PER_HOUR, remaining, secondsLeft };
}

export const deadLink = (): Refusal =>
  invalid('token', 'This link is incomplete, has expired or has been used. Ask for a new one.');

export async function requireOwnerOfLink(
  { services, now }: AnyCommand,
  purpose: LinkPurpose | 'invitation',
  secret: string,
): Promise<string> {
  const memberId = await ownerOfToken(services.vault, { purpose, secret }, now);
  if (!memberId) throw deadLink();
  return memberId;
}

/** Does the very same work for an unknown address, so that not even the time taken tells them apart. */
export async function requestPasswordReset({ services }: AnyCommand, email: string): Promise<void> {
  const holder = await holderOf(services.vault, { kind: 'email', value: email });
  await enqueue(services.db, [job(LINK_MAIL_JOB, { purpose: 'reset-password', memberId: holder?.memberId })]);
}

export async function requestVerification({ services, view, actorId, now }: Command): Promise<void> {
  if ((await requireMember(view, actorId)).email_verified) throw conflict('Your email is verified already.');
  const allowance = await linkAllowance(services.db, actorId, 'verify-email', now);
  if (!allowance.isAllowed) throw new RateLimited(allowance);
  await enqueue(services.db, [job(LINK_MAIL_JOB, { purpose: 'verify-email', memberId: actorId })]);
}

export async function verifyEmail(command: AnyCommand, secret: string): Promise<void> {
  const memberId = await requireOwnerOfLink(command, 'verify-email', secret);
  await execute(command, Profile.stream(memberId), (member) => Profile.verifyEmail(member, memberId));
  await spendAllTokens(command.services.db, memberId, ['verify-email']);
}

export async function hasVerifiedWith({ services, now }: AnyCommand, secret: string): Promise<boolean> {
  const memberId = await ownerOfToken(services.vault, { purpose: 'verify-email', secret }, now, {
    isSpent: true,
  });
  return memberId !== undefined && (await stateOf(services, Profile.stream(memberId))).isEmailVerified;
}
