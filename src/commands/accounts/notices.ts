import type { MailMessage } from '../../platform/mail/index.ts';
import type { Settings } from '../../platform/settings.ts';
import { termsOf } from './suspensions.ts';

/** What a notification cannot tell, because its reader can no longer sign in. */
const NOTICES = {
  emailReplaced: [
    'Your email was changed',
    'changed the email of your account. This address no longer signs in to it.',
  ],
  suspend: [
    'Your account is suspended',
    'suspended your account. You cannot sign in until it is reinstated. To appeal, try to sign in.',
  ],
  reinstate: ['Your account is reinstated', 'reinstated your account. You can sign in again.'],
  erased: ['Your account is erased', 'erased your account, with all that you had made.'],
  warn: ['You have been warned', 'given you a warning. You can appeal against it after signing in.'],
  approved: ['Your sign-up is approved', 'approved your sign-up. You can sign in now.'],
  declined: ['Your sign-up was declined', 'declined your sign-up, and erased what you gave.'],
  appealRejected: ['Your appeal was rejected', 'looked at your appeal, and the decision stands.'],
} as const;
export type Notice = keyof typeof NOTICES;

export function noticeMail(
  { SITE_NAME }: Settings,
  notice: Notice,
  terms: Parameters<typeof termsOf>[0] = {},
): Omit<MailMessage, 'id' | 'to'> {
  const [title, news] = NOTICES[notice];
  return {
    subject: `${SITE_NAME}: ${title}`,
    paragraphs: [`The staff of ${SITE_NAME} have ${news}`, ...termsOf(terms)],
    headers: { 'Auto-Submitted': 'auto-generated' },
  };
}
