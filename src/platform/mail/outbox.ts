import { randomUUID } from 'node:crypto';
import { mkdir, readdir, readFile, rename, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { domainToASCII } from 'node:url';
import { createTransport } from 'nodemailer';
import pMap from 'p-map';
import { unlessMissing } from '../disk/files.ts';
import { errorMessage, Unavailable } from '../errors.ts';
import { compose, type MailMessage, safeId } from './message.ts';

const MEMBER_IN_NAME = /\.([0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})\.eml$/;

const nameOf = (message: MailMessage): string =>
  [safeId(message), message.memberId ?? [], 'eml'].flat().join('.');

export function outboxWriter(folder: string, from: string): (message: MailMessage) => Promise<void> {
  const transport = createTransport({ streamTransport: true, buffer: true, newline: 'windows' });
  return async (message) => {
    const { message: content } = await transport.sendMail(compose(message, from));
    // Whoever watches the folder never sees half a message.
    const draft = join(folder, `.${randomUUID()}`);
    try {
      await mkdir(folder, { recursive: true, mode: 0o700 });
      await writeFile(draft, content, { mode: 0o600, flush: true });
      await rename(draft, join(folder, nameOf(message)));
    } catch (error) {
      await rm(draft).catch(() => undefined);
      throw new Unavailable(`The mail folder could not be written: ${errorMessage(error)}`);
    }
  };
}

const canonical = (address: string): string => address.toLowerCase().replace(/[^@]+$/, domainToASCII);

export async function removeFromOutbox(folder: string, addresses: readonly string[]): Promise<void> {
  if (addresses.length === 0) return;
  const unwanted = new Set(addresses.map(canonical));
  const entries = (await unlessMissing(readdir(folder, { withFileTypes: true }))) ?? [];
  const paths = entries.filter((entry) => entry.isFile()).map(({ name }) => join(folder, name));
  const removeIfUnwanted = async (path: string): Promise<void> => {
    const mail = await unlessMissing(readFile(path, 'utf8'));
    const recipient = mail?.match(/^To:\s+<?([^\s>]+)/m)?.[1];
    if (recipient && unwanted.has(canonical(recipient))) await rm(path, { force: true });
  };
  await pMap(paths, removeIfUnwanted, { concurrency: 4 });
}

/** `whoHasLeft` picks from the ids of the members who have mail here. */
export async function sweepOutbox(
  folder: string,
  whoHasLeft: (memberIds: string[]) => Promise<string[]>,
): Promise<void> {
  const names = (await unlessMissing(readdir(folder))) ?? [];
  const mails = names.flatMap((name) => {
    const memberId = MEMBER_IN_NAME.exec(name)?.[1];
    return memberId ? { name, memberId } : [];
  });
  if (mails.length === 0) return;
  const gone = new Set(await whoHasLeft(mails.map(({ memberId }) => memberId)));
  for (const { name, memberId } of mails)
    if (gone.has(memberId)) await rm(join(folder, name), { force: true });
}
