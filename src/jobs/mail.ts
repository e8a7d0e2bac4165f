import * as Member from '../domain/accounts/member.ts';
import { decode } from '../eventstore/codec.ts';
import { type MailMessage, MailRefused } from '../platform/mail/index.ts';
import type { Services } from '../services.ts';

/** For jobs that a restore drops. Whether it went: a dead address is final, and any other failure throws. */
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

/** Their addresses are read from the log, so this comes before their key is destroyed. */
export async function forgetMailTo({ mailer, store, vault }: Services, memberId: string): Promise<void> {
  const events = await decode(await store.readStream(Member.stream(memberId).name), vault.keys);
  await mailer.forget(events.flatMap(({ data }) => ('email' in data && data.email) || []));
}
