import * as Profile from '../../domain/accounts/profile.ts';
import { conflict, invalid, type Refusal } from '../../domain/refusal.ts';
import { holderOf } from '../../eventstore/vault/claims.ts';
import { ownerOfToken, spendAllTokens } from '../../eventstore/vault/tokens.ts';
import { enqueue, type JobKind, job } from '../../platform/job-queue.ts';
import { requireMember } from '../../projections/members/queries.ts';
import type { AnyCommand, Command } from '../command.ts';
import { execute } from '../execute.ts';

/** Each is also the last part of the path of the page that its link opens. */
export type LinkPurpose = 'verify-email' | 'reset-password';

export const LINK_MAIL_JOB: JobKind<{ purpose: LinkPurpose; memberId?: string }> = {
  name: 'send-account-link',
  maxAttempts: 10,
};

/** For each member and purpose. */
export const LINKS_PER_HOUR = 3;

export const deadLink = (): Refusal =>
  invalid('token', 'This link has expired or has been used. Ask for a new one.');

export async function requireOwnerOfLink(
  { services, now }: AnyCommand,
  purpose: LinkPurpose,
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

export async function requestVerification({ services, view, actorId }: Command): Promise<void> {
  if ((await requireMember(view, actorId)).email_verified) throw conflict('Your email is verified already.');
  await services.limits.require(
    { name: 'verification mails', limit: LINKS_PER_HOUR, seconds: 3600 },
    actorId,
  );
  await enqueue(services.db, [job(LINK_MAIL_JOB, { purpose: 'verify-email', memberId: actorId })]);
}

export async function verifyEmail(command: AnyCommand, secret: string): Promise<void> {
  const memberId = await requireOwnerOfLink(command, 'verify-email', secret);
  await execute(command, Profile.stream(memberId), (member) => Profile.verifyEmail(member, memberId));
  await spendAllTokens(command.services.db, memberId, ['verify-email']);
}
