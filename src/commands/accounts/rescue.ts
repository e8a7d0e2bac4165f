import * as Profile from '../../domain/accounts/profile.ts';
import { conflict, forbidden, notFound } from '../../domain/refusal.ts';
import { enqueue, job } from '../../platform/queue/queue.ts';
import { publicUrl } from '../../platform/settings.ts';
import { type Claim, releaseIdentities, releaseOthers } from '../../vault/claims.ts';
import { storePassword } from '../../vault/credentials.ts';
import { removeSecret } from '../../vault/second-factors.ts';
import { issueToken, spendAllTokens } from '../../vault/tokens.ts';
import { recordAct } from '../admin/acts.ts';
import { type AnyCommand, idFor } from '../engine/command.ts';
import { execute, requireWritable, stateOf } from '../engine/execute.ts';
import { freeIfAbandoned, requireClaim } from './claims.ts';
import { closeAccount } from './closure.ts';
import { changeCredentials, signInMethods } from './credentials.ts';
import { LINK_MAIL_JOB } from './mailed-links.ts';
import { noticeMail } from './notices.ts';
import { resign } from './roles.ts';

// What an admin, or the operator at the command line, does to a member's account.

/** For their own account an admin must give fresh proof, like anyone. */
async function requireOther({ services, actorId }: AnyCommand, memberId: string): Promise<Profile.State> {
  if (memberId === actorId) throw forbidden('You cannot do this to your own account.');
  requireWritable(services);
  const member = await stateOf(services, Profile.stream(memberId));
  if (member.standing !== 'registered') throw notFound('Member');
  return member;
}

/** The member holds both addresses for a moment. After a crash, a second try ends that. */
export async function setEmail(command: AnyCommand, memberId: string, email: string): Promise<void> {
  const { vault, db } = command.services;
  const { emails } = await requireOther(command, memberId);
  const claim: Claim = { kind: 'email', value: email };
  await freeIfAbandoned(command, claim);
  await requireClaim(command, db, claim, memberId);
  // Before the change, so that no link to the former address can verify the new one.
  if (emails.at(-1) !== email)
    await spendAllTokens(db, memberId, [
      'verify-email',
      'reset-password',
      'change-email',
      'undo-email-change',
      'invitation',
    ]);
  const { events, state } = await execute(command, Profile.stream(memberId), (member) =>
    Profile.changeEmail(member, memberId, email),
  );
  const current: Claim = { kind: 'email', value: state.emails.at(-1) ?? email };
  const hadTwo = await releaseOthers(vault, db, current, memberId);
  if (events.length === 0 && !hadTwo) return;
  await changeCredentials(command, { id: memberId }, 'emailChangedByAdmin', (tx) =>
    enqueue(tx, [job(LINK_MAIL_JOB, { purpose: 'verify-email', memberId })]),
  );
}

/** Nobody can sign in until a new password is chosen. Gives a link for that, and mails the member another. */
export async function withdrawPassword(command: AnyCommand, memberId: string): Promise<string> {
  const { vault, db, settings } = command.services;
  await requireOther(command, memberId);
  await recordAct(command, { type: 'PasswordWithdrawn', data: { memberId } });
  await changeCredentials(command, { id: memberId }, 'passwordResetByAdmin', async (tx) => {
    await storePassword(tx, memberId, null);
    await releaseIdentities(tx, memberId);
    await enqueue(tx, [job(LINK_MAIL_JOB, { purpose: 'reset-password', memberId })]);
  });
  const { secret } = await issueToken(vault, db, memberId, 'reset-password', command.now);
  return `${publicUrl(settings)}/account/reset-password?token=${secret}`;
}

export async function resetSecondFactor(command: AnyCommand, memberId: string): Promise<void> {
  await requireOther(command, memberId);
  if (!(await signInMethods(command.services, memberId)).twoFactorEnabled)
    throw conflict('Two-factor sign-in is off.');
  await recordAct(command, { type: 'SecondFactorRemoved', data: { memberId } });
  await changeCredentials(command, { id: memberId }, 'twoFactorResetByAdmin', (tx) =>
    removeSecret(tx, memberId),
  );
}

/** The mail goes at once or not at all, since the address is about to be erased. Gives whether it went. */
export async function eraseAccount(
  command: AnyCommand,
  memberId: string,
  notice: 'erased' | 'declined' = 'erased',
  reason?: string,
): Promise<boolean> {
  const { mailer, settings, logger } = command.services;
  const to = (await requireOther(command, memberId)).emails.at(-1) ?? '';
  await resign(command, memberId);
  const wasTold = await mailer
    .send({ id: idFor(command, 'erased'), to, ...noticeMail(settings, notice, { reason }) })
    .then(
      () => true,
      (error: unknown) => {
        logger.warn({ err: error }, 'a member could not be told of their erasure');
        return false;
      },
    );
  await recordAct(command, { type: 'AccountErased', data: { memberId } });
  await closeAccount(command, memberId);
  return wasTold;
}
