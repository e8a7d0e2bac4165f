import type { SendMailOptions } from 'nodemailer';
import { encodeWord } from 'nodemailer/lib/mime-funcs';
import { Unavailable } from '../errors.ts';
import { type Html, html } from '../text/html.ts';

export interface MailMessage {
  /** The same for every attempt at one message. It makes the Message-ID and the name of the file. */
  readonly id: string;
  /** One bare address. */
  readonly to: string;
  /** Whose it is, so that a copy in the outbox goes with their account. */
  readonly memberId?: string;
  readonly subject: string;
  /** Plain text. Line breaks are kept. */
  readonly paragraphs: readonly string[];
  readonly action?: { readonly label: string; readonly url: string };
  /** For all mail that a member may decline. A POST to it must unsubscribe them (RFC 8058). */
  readonly unsubscribeUrl?: string;
  readonly headers?: Readonly<Record<string, string>>;
}

/** This message will never be accepted: trying again is pointless. */
export class MailRefused extends Error {}

/** The recipient's mailbox is full or busy. Mail to others may well go. */
export class MailboxUnavailable extends Unavailable {}

const ONE_ADDRESS = /^[^\s\p{Cc}@<>(),;:"\\]+@[^\s\p{Cc}@<>(),;:"\\]+$/u;
const ENCODED_WORD_LENGTH = 52;
const HEADER_NAME = /^[A-Za-z][A-Za-z0-9-]*$/;
const OWN_HEADERS = /^(from|sender|to|cc|bcc|subject|date|message-id|mime-version|content-.*)$/i;

const oneLine = (text: string): string => text.replace(/[\p{Cc}\p{Zl}\p{Zp}]+/gu, ' ').trim();
const linesOf = (paragraph: string): string[] => paragraph.split(/\r\n|\r|\n/);

/** Mail programs decode `=?charset?B?...?=`, so text that looks like that is itself encoded. */
function headerText(text: string): string {
  const line = oneLine(text);
  return line.includes('=?') ? encodeWord(line, 'B', ENCODED_WORD_LENGTH) : line;
}

/** The id in characters that are safe in a file name and in a Message-ID. Different ids stay different. */
export function safeId({ id }: MailMessage): string {
  return id.replace(/[^A-Za-z0-9-]/g, (character) => `_${character.charCodeAt(0).toString(16)}_`);
}

function linksOf({ action, unsubscribeUrl }: MailMessage): NonNullable<MailMessage['action']>[] {
  return [action ?? [], unsubscribeUrl ? { label: 'Unsubscribe', url: unsubscribeUrl } : []].flat();
}

function validate(message: MailMessage): void {
  const { to, headers = {} } = message;
  if (!ONE_ADDRESS.test(to.trim())) throw new MailRefused('The recipient is not one email address');
  if (linksOf(message).some(({ url }) => !/^https?:\/\/\S+$/i.test(url))) {
    throw new MailRefused('The link is not an http:// or https:// address');
  }
  const wrong = Object.keys(headers).find((name) => !HEADER_NAME.test(name) || OWN_HEADERS.test(name));
  if (wrong !== undefined) throw new MailRefused(`A message cannot add the header ${JSON.stringify(wrong)}`);
}

function asText(message: MailMessage): string {
  const paragraphs = message.paragraphs.map((paragraph) => linesOf(paragraph).join('\n'));
  const links = linksOf(message).map(({ label, url }) => `${oneLine(label)}:\n${url}`);
  return `${[...paragraphs, ...links].join('\n\n')}\n`;
}

function asHtml(message: MailMessage): Html {
  const { subject, paragraphs } = message;
  const withBreaks = (paragraph: string): Html[] =>
    linesOf(paragraph).map((line, index) => (index === 0 ? html`${line}` : html`<br>${line}`));
  return html`<!doctype html>
<html>
<head><meta charset="utf-8"><meta name="viewport" content="width=device-width"><title>${subject}</title></head>
<body style="font: 16px/1.5 system-ui, sans-serif; max-width: 36em; margin: 0 auto; padding: 1em">
${paragraphs.map((paragraph) => html`<p dir="auto">${withBreaks(paragraph)}</p>\n`)}
${linksOf(message).map(({ label, url }) => html`<p><a href="${url}" style="font-weight: bold">${label}</a></p>\n`)}
</body>
</html>
`;
}

export function compose(message: MailMessage, from: string): SendMailOptions {
  validate(message);
  const domain = /@([A-Za-z0-9.-]+)>?\s*$/.exec(from)?.[1] ?? 'localhost';
  const oneClick = message.unsubscribeUrl && {
    'List-Unsubscribe': `<${message.unsubscribeUrl}>`,
    'List-Unsubscribe-Post': 'List-Unsubscribe=One-Click',
  };
  const headers = Object.entries({ ...message.headers, ...oneClick }).map(([key, value]) => ({
    key,
    value: headerText(value),
  }));
  return {
    messageId: `<${safeId(message)}@${domain}>`,
    from,
    to: { name: '', address: message.to.trim() },
    subject: headerText(message.subject),
    text: asText(message),
    html: asHtml(message).toString(),
    headers,
  };
}
