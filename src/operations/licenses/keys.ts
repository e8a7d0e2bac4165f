import { createPrivateKey, createPublicKey, type KeyObject } from 'node:crypto';
import { compactVerify, decodeJwt, errors, SignJWT } from 'jose';
import type { Fault } from '../../domain/licenses/license.ts';
import { id } from '../../domain/schema.ts';
import { SECOND } from '../../platform/clock.ts';
import { deriveKey } from '../../platform/crypto/cipher.ts';
import type { Secrets } from '../../platform/crypto/secrets.ts';
import type { LicenseRow } from '../../projections/licenses/queries.ts';
import { formerKeysSince } from '../../vault/master-key.ts';
import type { Vault } from '../../vault/vault.ts';

export const ALGORITHM = 'EdDSA';

/** What comes before the 32 bytes of an Ed25519 seed in PKCS #8 (RFC 8410). */
const PKCS8_PREFIX = Buffer.from('302e020100300506032b657004220420', 'hex');

/** Derived, not stored, so that every node and every restore has the same one. */
function privateKey(masterKey: Buffer): KeyObject {
  const key = Buffer.concat([PKCS8_PREFIX, deriveKey(masterKey, 'licence keys')]);
  return createPrivateKey({ key, format: 'der', type: 'pkcs8' });
}

export function publicKey(secrets: Secrets): KeyObject {
  return createPublicKey(privateKey(secrets.keyring.current));
}

const inSeconds = (time: string): number => Math.floor(Date.parse(time) / SECOND);

function signWith(masterKey: Buffer, license: LicenseRow): Promise<string> {
  const { id, licensee, plan, features, issuedAt, expiresAt } = license;
  const exp = expiresAt ? inSeconds(expiresAt) : undefined;
  return new SignJWT({ jti: id, licensee, plan, features, iat: inSeconds(issuedAt), exp })
    .setProtectedHeader({ alg: ALGORITHM, typ: 'JWT' })
    .sign(privateKey(masterKey));
}

export function signLicense(secrets: Secrets, license: LicenseRow): Promise<string> {
  return signWith(secrets.keyring.current, license);
}

/** A former master key may have leaked, so its signature counts only on the very terms that it could have signed. */
export async function wasIssuedBeforeRotation(
  { db, keyring }: Vault,
  license: LicenseRow,
  key: string,
): Promise<boolean> {
  const signers = await formerKeysSince(db, keyring, license.issuedAt);
  return (await Promise.all(signers.map((former) => signWith(former, license)))).includes(key);
}

/** The licence that a key says it stands for, unchecked. */
export function claimedId(key: string): string | undefined {
  try {
    return id.safeParse(decodeJwt(key).jti).data;
  } catch {
    return undefined;
  }
}

/** Which licence a key stands for, if this service signed it. */
export async function readKey(secrets: Secrets, key: string): Promise<{ id: string } | { fault: Fault }> {
  const [, signature] = /^[\w-]+\.[\w-]+\.([\w-]+)$/.exec(key) ?? [];
  if (!signature) return { fault: 'Malformed' };
  // The last character has spare bits, and a change to those alone would still verify.
  if (Buffer.from(signature, 'base64url').toString('base64url') !== signature)
    return { fault: 'InvalidSignature' };
  try {
    await compactVerify(key, publicKey(secrets), { algorithms: [ALGORITHM] });
    return { id: String(decodeJwt(key).jti) };
  } catch (error) {
    if (error instanceof errors.JOSEError) return { fault: 'InvalidSignature' };
    throw error;
  }
}
