import type { Services } from '../commands/command.ts';
import { type MailMessage, MailRefused } from '../platform/mail/index.ts';

/** For jobs whose name starts with "send-". Whether it went: a refusal is final, and any other failure throws. */
export async function sendMail({ mailer, logger }: Services, message: MailMessage): Promise<boolean> {
  try {
    await mailer.send(message);
    return true;
  } catch (error) {
    if (!(error instanceof MailRefused)) throw error;
    logger.warn({ err: error, mailId: message.id }, 'a mail was refused');
    return false;
  }
}
