import { MailboxUnavailable, type MailMessage, MailRefused } from './message.ts';
import { outboxWriter, removeFromOutbox, sweepOutbox } from './outbox.ts';
import { smtpSender } from './smtp.ts';

export { MailboxUnavailable, type MailMessage, MailRefused };

export interface Mailer {
  /** Throws `MailRefused` if the message will never go, and `Unavailable` if it may on another try. */
  send(message: MailMessage): Promise<void>;
  /** Removes what was written to the folder for these addresses, even if mail now goes to a server. */
  forget(addresses: readonly string[]): Promise<void>;
  /** Likewise for the members whom `whoHasLeft` picks. */
  sweep(whoHasLeft: (memberIds: string[]) => Promise<string[]>): Promise<void>;
}

export interface MailerOptions {
  /** `Name <address>`, or a bare address. */
  readonly from: string;
  /** `smtp://` or `smtps://`, with a name and password if needed. */
  readonly smtpUrl?: string;
  /** Where messages are written when there is no `smtpUrl`. */
  readonly folder: string;
  /** The longest silence from the server, at any step. */
  readonly timeoutMs?: number;
}

export function createMailer({ from, smtpUrl, folder, timeoutMs }: MailerOptions): Mailer {
  return {
    send: smtpUrl ? smtpSender(smtpUrl, from, timeoutMs) : outboxWriter(folder, from),
    forget: (addresses) => removeFromOutbox(folder, addresses),
    sweep: (whoHasLeft) => sweepOutbox(folder, whoHasLeft),
  };
}
