import type { JWTPayload, JWTVerifyGetKey } from 'jose';
import { z } from 'zod';
import { SECOND } from './clock.ts';
import { errorCode, errorMessage, Unavailable } from './errors.ts';
import type { Settings } from './settings.ts';

export type Provider = Settings['OIDC_PROVIDERS'][number];

/** What a provider vouches for. Only the issuer and the subject together say who someone is. */
export interface Assertion {
  readonly issuer: string;
  readonly subject: string;
  readonly issuedAt: Date;
  readonly claims: JWTPayload;
}

const ALGORITHMS = ['RS256', 'RS384', 'RS512', 'PS256', 'PS384', 'PS512', 'ES256', 'ES384', 'ES512', 'EdDSA'];
const TIMEOUT_MS = 5 * SECOND;
const CLOCK_TOLERANCE_SECONDS = 60;
/** Faults of the token. Any other, in finding its key, is the provider's. */
const NO_SUCH_KEY = ['ERR_JWKS_NO_MATCHING_KEY', 'ERR_JWKS_MULTIPLE_MATCHING_KEYS'];

const configuration = z.object({ issuer: z.string(), jwks_uri: z.url({ protocol: /^https?$/ }) });
const keySets = new WeakMap<Provider, JWTVerifyGetKey>();

async function discoverKeys({ issuer }: Provider): Promise<JWTVerifyGetKey> {
  const { createRemoteJWKSet } = await import('jose');
  const response = await fetch(`${issuer.replace(/\/$/, '')}/.well-known/openid-configuration`, {
    signal: AbortSignal.timeout(TIMEOUT_MS),
  });
  const published = configuration.safeParse(await response.json().catch(() => undefined)).data;
  if (!published) throw new Error(`it answered ${response.status}, with no OpenID configuration`);
  if (published.issuer !== issuer) throw new Error(`it calls itself ${published.issuer}, not ${issuer}`);
  return createRemoteJWKSet(new URL(published.jwks_uri), { timeoutDuration: TIMEOUT_MS });
}

function keysOf(provider: Provider): JWTVerifyGetKey {
  return async (header, token) => {
    try {
      const keySet = keySets.get(provider) ?? (await discoverKeys(provider));
      keySets.set(provider, keySet);
      return await keySet(header, token);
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

/** Nothing if the token is forged, damaged, expired or meant for someone else. */
export async function verifyIdToken(
  provider: Provider,
  idToken: string,
  now: Date,
): Promise<Assertion | undefined> {
  const { jwtVerify } = await import('jose');
  const { issuer, clientIds } = provider;
  try {
    const { payload: claims } = await jwtVerify(idToken, keysOf(provider), {
      issuer,
      audience: clientIds,
      algorithms: ALGORITHMS,
      requiredClaims: ['exp', 'iat'],
      currentDate: now,
      clockTolerance: CLOCK_TOLERANCE_SECONDS,
    });
    if (typeof claims.sub !== 'string' || claims.sub === '' || !wasHandedToUs(claims, provider))
      return undefined;
    return { issuer, subject: claims.sub, issuedAt: new Date(Number(claims.iat) * SECOND), claims };
  } catch (error) {
    if (error instanceof Unavailable) throw error;
    return undefined;
  }
}
