import { Command } from 'commander';
import { checkedIdentity, requireMasterKey } from '../eventstore/identity.ts';
import { keyId, proofOf } from '../platform/crypto/keyring.ts';
import {
  forgetSecret,
  keepSecret,
  keptSecret,
  newSecret,
  readSecret,
  secretPath,
} from '../platform/crypto/secrets.ts';
import { OperatorError } from '../platform/errors.ts';
import { raw } from '../platform/postgres/database.ts';
import { readSettings, type Settings } from '../platform/settings.ts';
import type { Stores } from '../stores.ts';
import { SECRETS_CHANNEL } from '../vault/master-key.ts';
import { rotateMasterKey } from '../vault/rotation.ts';
import { interruption } from './run.ts';
import { mirrorChanges, recordOperatorAct, withStores } from './stores.ts';

interface Report {
  readonly facts: object;
  readonly lines: readonly string[];
}

const idOf = (key: Buffer): string => keyId(proofOf(key));

async function rotateMaster(stores: Stores, settings: Settings): Promise<Report> {
  const { db, store, vault } = stores;
  const { DATA_DIR, MASTER_KEY, NEW_MASTER_KEY } = settings;
  const { keyring } = vault;
  const identity = await checkedIdentity(store, db);
  if (!identity) throw new OperatorError('Kith has never run on this data. Check DATA_DIR and DATABASE_URL.');
  if (
    NEW_MASTER_KEY &&
    MASTER_KEY &&
    Buffer.from(NEW_MASTER_KEY, 'base64').equals(Buffer.from(MASTER_KEY, 'base64'))
  )
    throw new OperatorError('NEW_MASTER_KEY is the same as MASTER_KEY. Choose another, or unset it.');

  // The new key is on disk before anything depends on it, and a second try finds it there.
  const usesFiles = !MASTER_KEY || !NEW_MASTER_KEY;
  if (NEW_MASTER_KEY && usesFiles) await keepSecret(DATA_DIR, 'NEW_MASTER_KEY', NEW_MASTER_KEY);
  const text = NEW_MASTER_KEY ?? (await keptSecret(DATA_DIR, 'NEW_MASTER_KEY', newSecret));
  const key = Buffer.from(text, 'base64');
  if (!identity.masterKeyProof.equals(proofOf(key))) requireMasterKey(vault, identity);
  keyring.expect(key);
  console.error('Rotating the master key.');
  await rotateMasterKey(vault, key, interruption());

  const former = keyring.former.at(-1);
  if (!former)
    throw new OperatorError('NEW_MASTER_KEY is the master key already. Choose another, or unset it.');
  const formerName = `MASTER_KEY.${idOf(former)}`;
  if (usesFiles) {
    const replaced = await readSecret(DATA_DIR, 'MASTER_KEY');
    if (replaced && replaced !== text)
      await keepSecret(DATA_DIR, `MASTER_KEY.${idOf(Buffer.from(replaced, 'base64'))}`, replaced);
    await keepSecret(DATA_DIR, 'MASTER_KEY', text);
    await forgetSecret(DATA_DIR, 'NEW_MASTER_KEY');
  }
  await recordOperatorAct(stores, { type: 'MasterKeyRotated', data: { keyId: idOf(key) } });
  await mirrorChanges(stores, settings);
  const keyFile = usesFiles ? secretPath(DATA_DIR, 'MASTER_KEY') : undefined;
  return {
    facts: { keyId: idOf(key), formerKeyId: idOf(former), keyFile },
    lines: [
      `The master key is now ${idOf(key)}, which is in ${keyFile ?? 'NEW_MASTER_KEY'}. Keep a copy apart from the backups.`,
      MASTER_KEY
        ? 'Running nodes have taken it up. Set MASTER_KEY to it on every node before that node starts again.'
        : 'A running service has taken it up.',
      `Earlier archives still open with the former key, ${idOf(former)}${MASTER_KEY ? '' : ` (${secretPath(DATA_DIR, formerName)})`}. ` +
        'If it has leaked, take a new backup and delete them.',
    ],
  };
}

async function rotateJwtSecret(stores: Stores, { DATA_DIR, JWT_SECRET }: Settings): Promise<Report> {
  const effect = 'Earlier access tokens are refused, and members get new ones with their refresh tokens.';
  if (JWT_SECRET)
    throw new OperatorError(`JWT_SECRET is a setting: change it on every node, and restart. ${effect}`);
  await keepSecret(DATA_DIR, 'JWT_SECRET', newSecret());
  await stores.db.query(raw(`notify ${SECRETS_CHANNEL}`));
  if (await checkedIdentity(stores.store, stores.db))
    await recordOperatorAct(stores, { type: 'JwtSecretRotated', data: {} });
  return { facts: { keyFile: secretPath(DATA_DIR, 'JWT_SECRET') }, lines: [`JWT_SECRET is new. ${effect}`] };
}

const rotateCommand = new Command('rotate')
  .description('move to NEW_MASTER_KEY, or to a generated key, while serving or not')
  .option('--jwt', 'replace the generated JWT_SECRET instead')
  .option('--json', 'print the report as JSON')
  .action(async ({ jwt, json }: { jwt?: boolean; json?: boolean }) => {
    const settings = readSettings(process.env);
    const rotate = jwt ? rotateJwtSecret : rotateMaster;
    const { facts, lines } = await withStores(settings, (stores) => rotate(stores, settings));
    console.log(json ? JSON.stringify(facts) : lines.join('\n'));
  });

export const keysCommand: Command = new Command('keys').addCommand(rotateCommand);
