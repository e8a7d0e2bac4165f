import { randomUUID } from 'node:crypto';
import { existsSync } from 'node:fs';
import { link, mkdir, readFile, rm, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { newKey } from './cipher.ts';
import { errorCode, OperatorError } from './errors.ts';
import type { Settings } from './settings.ts';

export interface Secrets {
  readonly jwtSecret: Buffer;
  readonly masterKey: Buffer;
}

/** Generates a secret on first use and keeps it in the data folder, for its owner's eyes only. */
export async function keptSecret(dataDir: string, name: string, generate: () => string): Promise<string> {
  const path = join(dataDir, 'secrets', name);
  if (!existsSync(path)) {
    await mkdir(dirname(path), { recursive: true, mode: 0o700 });
    // Linking is atomic and never replaces: of two processes that start together, both get the winner's.
    const draft = `${path}.${randomUUID()}`;
    await writeFile(draft, `${generate()}\n`, { mode: 0o600, flush: true });
    await link(draft, path).catch((error: unknown) => {
      if (errorCode(error) !== 'EEXIST') throw error;
    });
    await rm(draft);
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
  const secret = async (name: 'JWT_SECRET' | 'MASTER_KEY'): Promise<string> =>
    settings[name] ?? keptSecret(settings.DATA_DIR, name, () => newKey().toString('base64'));
  return {
    jwtSecret: Buffer.from(await secret('JWT_SECRET')),
    masterKey: Buffer.from(await secret('MASTER_KEY'), 'base64'),
  };
}
