import { randomUUID } from 'node:crypto';
import { mkdir, rename, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { createTransport, type NodemailerError } from 'nodemailer';
import { errorMessage, Unavailable } from '../errors.ts';
import { compose, type MailMessage, MailRefused, safeId } from './message.ts';

export { type MailMessage, MailRefused };

export interface Mailer {
  /** Throws `MailRefused` if the message will never go, and `Unavailable` if it may on another try. */
  send(message: MailMessage): Promise<void>;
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

const AUTHENTICATION_REQUIRED = 530;

/**
 * Only a 5xx answer to the recipient or the content condemns the message. One to the login or the sender
 * is a fault in the set-up, and the message should still be there once that is mended.
 */
function describeFailure(error: NodemailerError): Error {
  const { command, response, responseCode } = error;
  if (!responseCode) return new Unavailable(`The mail server could not be used: ${error.message}`);
  // The server's wording is left out because it tends to quote the recipient.
  const detail = /^\d{3}[ -](\d\.\d+\.\d+)\s/.exec(response ?? '')?.[1];
  const summary = `The mail server answered ${command} with ${responseCode}${detail ? ` ${detail}` : ''}`;
  const aboutMessage =
    (command === 'RCPT TO' || command === 'DATA') && responseCode !== AUTHENTICATION_REQUIRED;
  return aboutMessage && responseCode >= 500 ? new MailRefused(summary) : new Unavailable(summary);
}

function smtpMailer(url: string, { from, timeoutMs = 30_000 }: MailerOptions): Mailer {
  const transport = createTransport({
    url,
    dnsTimeout: timeoutMs,
    connectionTimeout: timeoutMs,
    greetingTimeout: timeoutMs,
    socketTimeout: timeoutMs,
  });
  return {
    async send(message: MailMessage): Promise<void> {
      await transport.sendMail(compose(message, from)).catch((error: NodemailerError) => {
        throw describeFailure(error);
      });
    },
  };
}

function folderMailer({ from, folder }: MailerOptions): Mailer {
  const transport = createTransport({ streamTransport: true, buffer: true, newline: 'windows' });
  return {
    async send(message: MailMessage): Promise<void> {
      const { message: content } = await transport.sendMail(compose(message, from));
      // Whoever watches the folder never sees half a message.
      const draft = join(folder, `.${randomUUID()}`);
      try {
        await mkdir(folder, { recursive: true, mode: 0o700 });
        await writeFile(draft, content, { mode: 0o600, flush: true });
        await rename(draft, join(folder, `${safeId(message)}.eml`));
      } catch (error) {
        await rm(draft).catch(() => undefined);
        throw new Unavailable(`The mail folder could not be written: ${errorMessage(error)}`);
      }
    },
  };
}

export function createMailer(options: MailerOptions): Mailer {
  return options.smtpUrl ? smtpMailer(options.smtpUrl, options) : folderMailer(options);
}
