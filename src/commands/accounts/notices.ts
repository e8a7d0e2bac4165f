import type { MailMessage } from '../../platform/mail/index.ts';
import type { Settings } from '../../platform/settings.ts';

/** What a notification cannot tell, because its reader can no longer sign in. */
const NOTICES = {
  emailReplaced: [
    'Your email was changed',
    'changed the email of your account. This address no longer signs in to it.',
  ],
  suspend: [
    'Your account is suspended',
    'suspended your account. You cannot sign in until it is reinstated.',
  ],
  reinstate: ['Your account is reinstated', 'reinstated your account. You can sign in again.'],
  erased: ['Your account is erased', 'erased your account, with all that you had made.'],
} as const;
export type Notice = keyof typeof NOTICES;

export function noticeMail({ SITE_NAME }: Settings, notice: Notice): Omit<MailMessage, 'id' | 'to'> {
  const [title, news] = NOTICES[notice];
  return {
    subject: `${SITE_NAME}: ${title}`,
    paragraphs: [`The staff of ${SITE_NAME} have ${news}`],
    headers: { 'Auto-Submitted': 'auto-generated' },
  };
}
