import { LINK_MAIL_JOB, type LinkPurpose, linkAllowance } from '../../commands/accounts/mailed-links.ts';
import type { AnyCommand } from '../../commands/engine/command.ts';
import { newId } from '../../platform/ids.ts';
import type { MailMessage } from '../../platform/mail/index.ts';
import { publicUrl, type Settings } from '../../platform/settings.ts';
import { findAddressee } from '../../projections/accounts/queries.ts';
import { lockCredentials } from '../../vault/credentials.ts';
import { issueToken, type Token, withdrawToken } from '../../vault/tokens.ts';
import type { Job } from '../engine/worker.ts';
import { sendMail } from '../mail.ts';

/** Holds nothing that a member typed: anyone can register with another's address, and so write to them. */
function wording(settings: Settings, { purpose, secret }: Token): Omit<MailMessage, 'id' | 'to'> {
  const url = `${publicUrl(settings)}/account/${purpose}?token=${secret}`;
  const site = settings.SITE_NAME;
  const ignore = 'If you did not ask for this, ignore this mail and nothing will change.';
  if (purpose === 'verify-email') {
    return {
      subject: `Verify your email for ${site}`,
      paragraphs: [
        `Follow the link within a day to show that this address belongs to your ${site} account.`,
        ignore,
      ],
      action: { label: 'Verify your email', url },
    };
  }
  return {
    subject: `Reset your ${site} password`,
    paragraphs: [`Follow the link within an hour to choose a new password for ${site}.`, ignore],
    action: { label: 'Choose a new password', url },
  };
}

/** A reset link lasts as long as it counts here, so using up someone's allowance leaves them links that work. */
function issueUnlessFlooding(
  { services: { vault, db }, now }: AnyCommand,
  memberId: string,
  purpose: LinkPurpose,
): Promise<Token | undefined> {
  return db.transaction(async (tx) => {
    if ((await lockCredentials(tx, memberId)) === undefined) return undefined;
    const { isAllowed } = await linkAllowance(tx, memberId, purpose, now);
    return isAllowed ? issueToken(vault, tx, memberId, purpose, now) : undefined;
  });
}

export const sendLinkMail: Job<NonNullable<typeof LINK_MAIL_JOB.payload>> = {
  ...LINK_MAIL_JOB,
  async run({ purpose, memberId }, command) {
    const { services } = command;
    const member = memberId && (await findAddressee(services.db, { id: memberId }));
    if (member && purpose === 'verify-email' && member.email_verified) return;
    const token = member && (await issueUnlessFlooding(command, member.id, purpose));
    if (!token) return;
    let wasSent = false;
    try {
      // Each attempt has a link of its own, so it must not be dropped as a copy of the last.
      wasSent = await sendMail(services, {
        id: newId(),
        to: member.email,
        memberId: member.id,
        ...wording(services.settings, token),
      });
    } finally {
      if (!wasSent) await withdrawToken(services.vault, token);
    }
  },
};
