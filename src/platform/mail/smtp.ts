import { createTransport, type NodemailerError, type Transporter } from 'nodemailer';
import { Unavailable } from '../errors.ts';
import { compose, MailboxUnavailable, type MailMessage, MailRefused } from './message.ts';

const LOOPBACK = /^(127(\.\d+){3}|localhost|\[::1\])$/i;
/** Of RFC 3463's codes for addresses, 5.1.7 and 5.1.8 are about the sender's. */
const DEAD_ADDRESS = /^5\d\d[ -]5\.(1\.(?![78]\b)\d+|2\.1)\b/;
const MAILBOX_TROUBLE = /^\d{3}[ -]\d\.2\.[0-2]\b/;
const LONGEST_REASON = 300;

/** A server's answer tends to quote the recipient, and a reason is logged and stored. */
const withoutAddresses = (text: string): string =>
  text
    .replace(/\S*@\S*/g, '[address]')
    .replace(/[\s\p{Cc}]+/gu, ' ')
    .slice(0, LONGEST_REASON);

/** Most 5xx answers are the sender's trouble, and the message should still be there once that is mended. */
function describeFailure({ code, command, message, response }: NodemailerError): Error {
  if (code === 'ETLS') {
    return new Unavailable(`The mail server must be reached over TLS: ${withoutAddresses(message)}`);
  }
  if (!response) return new Unavailable(`The mail server could not be used: ${withoutAddresses(message)}`);
  const reason = `The mail server answered ${command} with ${withoutAddresses(response)}`;
  if (command === 'RCPT TO' && DEAD_ADDRESS.test(response)) return new MailRefused(reason);
  return MAILBOX_TROUBLE.test(response) ? new MailboxUnavailable(reason) : new Unavailable(reason);
}

function transportTo(url: string, timeoutMs: number): Transporter {
  const isLocal = LOOPBACK.test(URL.parse(url)?.hostname ?? '');
  return createTransport({
    url,
    // A mail server on the same machine usually has a self-signed certificate, or none.
    ...(isLocal ? { tls: { rejectUnauthorized: false } } : { requireTLS: true }),
    dnsTimeout: timeoutMs,
    connectionTimeout: timeoutMs,
    greetingTimeout: timeoutMs,
    socketTimeout: timeoutMs,
  });
}

export function smtpSender(
  url: string,
  from: string,
  timeoutMs = 30_000,
): (message: MailMessage) => Promise<void> {
  const transport = transportTo(url, timeoutMs);
  return async (message) => {
    await transport.sendMail(compose(message, from)).catch((error: NodemailerError) => {
      throw describeFailure(error);
    });
  };
}

/** Connects and logs in, and sends nothing. */
export async function trySmtp(url: string): Promise<void> {
  await transportTo(url, 10_000)
    .verify()
    .catch((error: NodemailerError) => {
      throw describeFailure(error);
    });
}
