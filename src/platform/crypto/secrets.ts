import { randomUUID } from 'node:crypto';
import { existsSync } from 'node:fs';
import { link, mkdir, readFile, rm, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { flushFolder, replaceFile, unlessMissing } from '../disk/files.ts';
import { errorCode, OperatorError } from '../errors.ts';
import type { Settings } from '../settings.ts';
import { newKey } from './cipher.ts';
import { Keyring } from './keyring.ts';

export interface Secrets {
  readonly jwtSecret: Buffer;
  readonly keyring: Keyring;
  /** Reads again those that are kept in files. */
  reload(): Promise<void>;
}

export const newSecret = (): string => newKey().toString('base64');

export const secretPath = (dataDir: string, name: string): string => join(dataDir, 'secrets', name);

export async function readSecret(dataDir: string, name: string): Promise<string | undefined> {
  return (await unlessMissing(readFile(secretPath(dataDir, name), 'utf8')))?.trim();
}

/** Replaces a secret in one step. */
export async function keepSecret(dataDir: string, name: string, value: string): Promise<void> {
  const path = secretPath(dataDir, name);
  await mkdir(dirname(path), { recursive: true, mode: 0o700 });
  await replaceFile(path, `${value}\n`);
}

export function forgetSecret(dataDir: string, name: string): Promise<void> {
  return rm(secretPath(dataDir, name), { force: true });
}

/** Generates a secret on first use and keeps it in the data folder, for its owner's eyes only. */
export async function keptSecret(dataDir: string, name: string, generate: () => string): Promise<string> {
  const path = secretPath(dataDir, name);
  if (!existsSync(path)) {
    await mkdir(dirname(path), { recursive: true, mode: 0o700 });
    // Linking is atomic and never replaces: of two processes that start together, both get the winner's.
    const draft = `${path}.${randomUUID()}`;
    await writeFile(draft, `${generate()}\n`, { mode: 0o600, flush: true });
    await link(draft, path).catch((error: unknown) => {
      if (errorCode(error) !== 'EEXIST') throw error;
    });
    await rm(draft);
    await flushFolder(dirname(path));
  }
  return (await readFile(path, 'utf8')).trim();
}

const SHARED_SECRETS = ['JWT_SECRET', 'MASTER_KEY', 'VAPID_PRIVATE_KEY'] as const;

/** Left to themselves, several nodes would each generate secrets of their own. */
export function requireSharedSecrets(settings: Settings): void {
  const missing = SHARED_SECRETS.filter((name) => !settings[name]);
  if (!settings.REDIS_URL || missing.length === 0) return;
  throw new OperatorError(
    `With REDIS_URL, every node must be given the same secrets. Set ${missing.join(', ')}. ` +
      `If Kith has run before, use the values that it generated in ${join(settings.DATA_DIR, 'secrets')}.`,
  );
}

export async function loadSecrets(settings: Settings): Promise<Secrets> {
  const { DATA_DIR, MASTER_KEY, NEW_MASTER_KEY, JWT_SECRET } = settings;
  const keyring = new Keyring(
    Buffer.from(MASTER_KEY ?? (await keptSecret(DATA_DIR, 'MASTER_KEY', newSecret)), 'base64'),
  );
  // A rotation may have been cut short after it had changed the vault.
  const next = NEW_MASTER_KEY ?? (MASTER_KEY ? undefined : await readSecret(DATA_DIR, 'NEW_MASTER_KEY'));
  if (next) keyring.expect(Buffer.from(next, 'base64'));
  const secrets = {
    keyring,
    jwtSecret: Buffer.from(JWT_SECRET ?? (await keptSecret(DATA_DIR, 'JWT_SECRET', newSecret))),
    async reload(): Promise<void> {
      const kept = JWT_SECRET ? undefined : await readSecret(DATA_DIR, 'JWT_SECRET');
      if (kept) secrets.jwtSecret = Buffer.from(kept);
    },
  };
  return secrets;
}
