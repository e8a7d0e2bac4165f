import * as Import from '../../domain/accounts/import.ts';
import * as Profile from '../../domain/accounts/profile.ts';
import { newId } from '../../platform/ids.ts';
import type { MailMessage } from '../../platform/mail/index.ts';
import { publicUrl, type Settings } from '../../platform/settings.ts';
import type { Invitee } from '../../projections/accounts/invitation-queries.ts';
import { hashPassword, storePassword } from '../../vault/credentials.ts';
import { issueToken, spendAllTokens, spendToken, type Token, withdrawToken } from '../../vault/tokens.ts';
import type { AnyCommand } from '../engine/command.ts';
import { execute, requireWritable } from '../engine/execute.ts';
import { lockFor } from './credentials.ts';
import { deadLink, requireOwnerOfLink } from './mailed-links.ts';

function invitationMail(
  settings: Settings,
  { id, email, username }: Invitee,
  { secret }: Token,
): MailMessage {
  const site = settings.SITE_NAME;
  return {
    id: newId(),
    to: email,
    memberId: id,
    subject: `Your account at ${site} is ready`,
    paragraphs: [
      `Your community has moved to ${site}, and your account with it. Your username is ${username}.`,
      'Follow the link within two weeks to choose a password. After that, ask for a password reset where you sign in.',
    ],
    action: { label: 'Choose a password', url: `${publicUrl(settings)}/account/invitation?token=${secret}` },
  };
}

/** Recorded after it has gone, so a crash can repeat an invitation but not lose one. */
export async function inviteMember(command: AnyCommand, invitee: Invitee): Promise<void> {
  const { vault, db, mailer, settings } = command.services;
  requireWritable(command.services);
  const token = await issueToken(vault, db, invitee.id, 'invitation', command.now);
  await mailer.send(invitationMail(settings, invitee, token)).catch(async (error: unknown) => {
    await withdrawToken(vault, token);
    throw error;
  });
  await execute(command, Import.invitationStream(invitee.id), () => Import.invite(invitee.id));
}

/** Sets an imported member's first password. The link came by mail, so it verifies their email too. */
export async function acceptInvitation(command: AnyCommand, secret: string, password: string): Promise<void> {
  const { vault, db } = command.services;
  const memberId = await requireOwnerOfLink(command, 'invitation', secret);
  const hash = await hashPassword(password);
  await execute(command, Profile.stream(memberId), (member) => Profile.verifyEmail(member, memberId));
  await db.transaction(async (tx) => {
    await lockFor(tx, { id: memberId });
    if (!(await spendToken(vault, tx, { purpose: 'invitation', secret }))) throw deadLink();
    await storePassword(tx, memberId, hash);
    await spendAllTokens(tx, memberId, ['invitation', 'reset-password']);
  });
}
