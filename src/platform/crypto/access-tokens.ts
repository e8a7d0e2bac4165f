import { createSecretKey, type KeyObject } from 'node:crypto';
import jwt from 'jsonwebtoken';
import { LRUCache } from 'lru-cache';
import { SECOND } from '../clock.ts';
import { memoize } from '../memoize.ts';
import type { Secrets } from './secrets.ts';

export interface Claims {
  readonly memberId: string;
  readonly sessionId: string;
  readonly expiresAt: Date;
}

export interface AccessTokens {
  sign(claims: Claims, now: Date): string;
  /** Nothing if the token is forged, damaged or expired. */
  verify(token: string, now: Date): Claims | undefined;
}

const seconds = (time: Date): number => Math.floor(time.getTime() / SECOND);

const REMEMBERED_TOKENS = 10_000;

function claimsIn(token: string, key: KeyObject): Claims | undefined {
  try {
    const payload = jwt.verify(token, key, { algorithms: ['HS256'], ignoreExpiration: true });
    const { sub, sid, exp } = payload as { sub?: string; sid?: string; exp?: number };
    return sub && sid && exp
      ? { memberId: sub, sessionId: sid, expiresAt: new Date(exp * SECOND) }
      : undefined;
  } catch {
    return undefined;
  }
}

export function accessTokens(secrets: Pick<Secrets, 'jwtSecret'>): AccessTokens {
  const signing = memoize((secret: Buffer) => ({
    // Given raw bytes, the library would build a key on every call, at thirty times the cost.
    key: createSecretKey(secret),
    genuine: new LRUCache<string, Claims>({ max: REMEMBERED_TOKENS }),
  }));
  return {
    sign: ({ memberId, sessionId, expiresAt }, now) =>
      jwt.sign(
        { sub: memberId, sid: sessionId, iat: seconds(now), exp: seconds(expiresAt) },
        signing(secrets.jwtSecret).key,
      ),
    verify(token, now): Claims | undefined {
      const { key, genuine } = signing(secrets.jwtSecret);
      const claims = genuine.get(token) ?? claimsIn(token, key);
      if (claims) genuine.set(token, claims);
      return claims && claims.expiresAt > now ? claims : undefined;
    },
  };
}
