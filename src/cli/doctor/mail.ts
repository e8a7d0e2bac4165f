import { trySmtp } from '../../platform/mail/smtp.ts';
import type { Settings } from '../../platform/settings.ts';
import { attempt, type Finding } from './findings.ts';

export async function checkMail({ SMTP_URL }: Settings): Promise<Finding[]> {
  if (!SMTP_URL) return [];
  const probe = (): Promise<string> =>
    trySmtp(SMTP_URL).then(() => 'The server can be connected to. No mail was sent.');
  return [await attempt('mail', probe, 'Check SMTP_URL.')];
}
