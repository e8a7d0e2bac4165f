import * as Member from '../domain/accounts/member.ts';
import { decode } from '../eventstore/codec.ts';
import { MINUTE } from '../platform/clock.ts';
import { keepRunning, pause, type Stoppable } from '../platform/concurrency/background.ts';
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

/** Each node has an outbox of its own, and only one runs the job that erases a member. */
export function keepOutboxSwept({ mailer, vault, logger }: Services): Stoppable {
  return keepRunning('sweeping the outbox', logger, async (signal) => {
    await mailer.sweep((memberIds) => vault.keys.destroyedAmong(memberIds));
    await pause(MINUTE, signal);
  });
}
