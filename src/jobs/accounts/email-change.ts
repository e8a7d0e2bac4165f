import { addressedTo, type ChangePurpose, CONFIRMATION_JOB } from '../../commands/accounts/email-change.ts';
import type { AnyCommand } from '../../commands/engine/command.ts';
import { stateOf } from '../../commands/engine/execute.ts';
import * as Profile from '../../domain/accounts/profile.ts';
import { newId } from '../../platform/ids.ts';
import { publicUrl } from '../../platform/settings.ts';
import { issueToken, withdrawToken } from '../../vault/tokens.ts';
import type { Job } from '../engine/worker.ts';
import { sendMail } from '../mail.ts';

const WORDINGS = {
  'change-email': (site: string) => ({
    subject: `Confirm your new email for ${site}`,
    paragraphs: [
      `Follow the link within a day to make this the address of your ${site} account.`,
      'If you did not ask for this, ignore this mail and nothing will change.',
    ],
    label: 'Confirm this email',
    page: 'verify-email',
  }),
  'undo-email-change': (site: string) => ({
    subject: `${site}: Your email was changed`,
    paragraphs: [
      `The email of your ${site} account was changed. This address no longer signs in to it.`,
      'If that was not you, follow the link within seven days to change it back and sign every device out.',
    ],
    label: 'Undo the change',
    page: 'undo-email-change',
  }),
};

export async function mailChangeLink(
  { services, now }: AnyCommand,
  purpose: ChangePurpose,
  memberId: string,
  to: string,
): Promise<void> {
  const { vault, db, settings } = services;
  const token = await issueToken(vault, db, memberId, purpose, now);
  const { label, page, ...wording } = WORDINGS[purpose](settings.SITE_NAME);
  const url = `${publicUrl(settings)}/account/${page}?token=${await addressedTo(vault, to, token.secret)}`;
  let wasSent = false;
  try {
    wasSent = await sendMail(services, { id: newId(), to, memberId, ...wording, action: { label, url } });
  } finally {
    if (!wasSent) await withdrawToken(vault, token);
  }
}

export const sendConfirmation: Job<{ memberId: string }> = {
  ...CONFIRMATION_JOB,
  async run({ memberId }, command) {
    const { standing, newEmail } = await stateOf(command.services, Profile.stream(memberId));
    if (standing === 'registered' && newEmail)
      await mailChangeLink(command, 'change-email', memberId, newEmail);
  },
};
