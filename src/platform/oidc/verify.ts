import { createHash } from 'node:crypto';
import type { JWTPayload, JWTVerifyGetKey } from 'jose';
import { z } from 'zod';
import { SECOND } from '../clock.ts';
import { errorCode, errorMessage, Unavailable } from '../errors.ts';
import { memoize } from '../memoize.ts';
import type { Provider } from './providers.ts';

export interface ShownToken {
  readonly idToken: string;
  /** What the app asked the provider to put in the token. */
  readonly nonce?: string;
}

/** What a provider vouches for. Only the issuer and the subject together say who someone is. */
export interface Assertion {
  readonly issuer: string;
  readonly subject: string;
  readonly issuedAt: Date;
  /** When the token is no longer accepted. */
  readonly expiresAt: Date;
  /** What tells the token from every other. Its signature does not, since that can be respelled. */
  readonly signedPart: string;
  readonly claims: JWTPayload;
}

interface Discovery {
  readonly issuer: string;
  readonly keys: JWTVerifyGetKey;
}

const ALGORITHMS = ['RS256', 'RS384', 'RS512', 'PS256', 'PS384', 'PS512', 'ES256', 'ES384', 'ES512', 'EdDSA'];
const TIMEOUT_MS = 5 * SECOND;
const CLOCK_TOLERANCE_SECONDS = 60;
/** Faults of the token. Any other, in finding its key, is the provider's. */
const NO_SUCH_KEY = ['ERR_JWKS_NO_MATCHING_KEY', 'ERR_JWKS_MULTIPLE_MATCHING_KEYS'];
/** Stands in the issuer of a provider that serves many organisations, as Microsoft does. */
const ANY_TENANT = '{tenantid}';

const configuration = z.object({ issuer: z.string(), jwks_uri: z.url({ protocol: /^https?$/ }) });

function isSameIssuer(published: string, configured: string): boolean {
  const parts = configured.split('/');
  return (
    published
      .split('/')
      .map((part, index) => (part === ANY_TENANT ? parts[index] : part))
      .join('/') === configured
  );
}

async function discover({ issuer }: Provider): Promise<Discovery> {
  const { createRemoteJWKSet } = await import('jose');
  const response = await fetch(`${issuer.replace(/\/$/, '')}/.well-known/openid-configuration`, {
    signal: AbortSignal.timeout(TIMEOUT_MS),
  });
  const published = configuration.safeParse(await response.json().catch(() => undefined)).data;
  if (!published) throw new Error(`it answered ${response.status}, with no OpenID configuration`);
  if (!isSameIssuer(published.issuer, issuer))
    throw new Error(`it calls itself ${published.issuer}, not ${issuer}`);
  const keys = createRemoteJWKSet(new URL(published.jwks_uri), { timeoutDuration: TIMEOUT_MS });
  return { issuer: published.issuer, keys };
}

/** Asks once it is needed, and again only if that has failed. */
const discoveryOf = memoize((provider: Provider): (() => Promise<Discovery>) => {
  let discovery: Discovery | undefined;
  return async () => {
    discovery ??= await discover(provider);
    return discovery;
  };
});

function keysOf(provider: Provider): JWTVerifyGetKey {
  return async (header, token) => {
    try {
      const discovery = await discoveryOf(provider)();
      return await discovery.keys(header, token);
    } catch (error) {
      if (NO_SUCH_KEY.includes(errorCode(error) ?? '')) throw error;
      throw new Unavailable(`The provider ${provider.name} cannot be used: ${errorMessage(error)}.`);
    }
  };
}

/** A token for several audiences must say that it was handed to one of ours. */
function wasHandedToUs({ aud, azp }: JWTPayload, { clientIds }: Provider): boolean {
  return [aud].flat().length === 1 || clientIds.includes(String(azp));
}

/** Nothing unless this provider issued the token. A subject is unique only within its tenant. */
function subjectOf({ iss, sub, tid }: JWTPayload, { issuer }: Discovery): string | undefined {
  if (typeof sub !== 'string' || sub === '') return undefined;
  if (issuer.includes(ANY_TENANT)) {
    return typeof tid === 'string' && iss === issuer.replace(ANY_TENANT, () => tid)
      ? `${tid}/${sub}`
      : undefined;
  }
  // Google leaves the scheme out at times.
  return iss === issuer || iss === issuer.replace(/^https?:\/\//, '') ? sub : undefined;
}

/** Apps that sign in with Apple commonly give it the nonce's hash. */
function hasNonce(claims: JWTPayload, nonce: string | undefined): boolean {
  return (
    !nonce || claims.nonce === nonce || claims.nonce === createHash('sha256').update(nonce).digest('hex')
  );
}

/** Nothing if the token is forged, damaged, expired or meant for someone else. */
export async function verifyIdToken(
  provider: Provider,
  { idToken, nonce }: ShownToken,
  now: Date,
): Promise<Assertion | undefined> {
  const { jwtVerify } = await import('jose');
  const { issuer, clientIds } = provider;
  try {
    const { payload: claims } = await jwtVerify(idToken, keysOf(provider), {
      audience: clientIds,
      algorithms: ALGORITHMS,
      requiredClaims: ['exp', 'iat'],
      currentDate: now,
      clockTolerance: CLOCK_TOLERANCE_SECONDS,
    });
    const subject = subjectOf(claims, await discoveryOf(provider)());
    if (!subject || !wasHandedToUs(claims, provider) || !hasNonce(claims, nonce)) return undefined;
    return {
      issuer,
      subject,
      issuedAt: new Date(Number(claims.iat) * SECOND),
      expiresAt: new Date((Number(claims.exp) + CLOCK_TOLERANCE_SECONDS) * SECOND),
      signedPart: idToken.slice(0, idToken.lastIndexOf('.')),
      claims,
    };
  } catch (error) {
    if (error instanceof Unavailable) throw error;
    return undefined;
  }
}
