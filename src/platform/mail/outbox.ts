import { randomUUID } from 'node:crypto';
import { mkdir, readdir, readFile, rename, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { domainToASCII } from 'node:url';
import { createTransport } from 'nodemailer';
import pMap from 'p-map';
import { errorCode, errorMessage, Unavailable } from '../errors.ts';
import { compose, type MailMessage, safeId } from './message.ts';

export function outboxWriter(folder: string, from: string): (message: MailMessage) => Promise<void> {
  const transport = createTransport({ streamTransport: true, buffer: true, newline: 'windows' });
  return async (message) => {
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
  };
}

const canonical = (address: string): string => address.toLowerCase().replace(/[^@]+$/, domainToASCII);

function unlessGone(error: unknown): undefined {
  if (errorCode(error) !== 'ENOENT') throw error;
}

export async function removeFromOutbox(folder: string, addresses: readonly string[]): Promise<void> {
  if (addresses.length === 0) return;
  const unwanted = new Set(addresses.map(canonical));
  const entries = (await readdir(folder, { withFileTypes: true }).catch(unlessGone)) ?? [];
  const paths = entries.filter((entry) => entry.isFile()).map(({ name }) => join(folder, name));
  const removeIfUnwanted = async (path: string): Promise<void> => {
    const mail = await readFile(path, 'utf8').catch(unlessGone);
    const recipient = mail?.match(/^To:\s+<?([^\s>]+)/m)?.[1];
    if (recipient && unwanted.has(canonical(recipient))) await rm(path, { force: true });
  };
  await pMap(paths, removeIfUnwanted, { concurrency: 4 });
}
