import { createSecretKey } from 'node:crypto';
import jwt from 'jsonwebtoken';
import { SECOND } from '../clock.ts';
import { perKey } from './cipher.ts';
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

export function accessTokens(secrets: Pick<Secrets, 'jwtSecret'>): AccessTokens {
  // Given raw bytes, the library would build a key on every call, at thirty times the cost.
  const keyOf = perKey((secret) => createSecretKey(secret));
  return {
    sign: ({ memberId, sessionId, expiresAt }, now) =>
      jwt.sign(
        { sub: memberId, sid: sessionId, iat: seconds(now), exp: seconds(expiresAt) },
        keyOf(secrets.jwtSecret),
      ),
    verify(token, now): Claims | undefined {
      try {
        const payload = jwt.verify(token, keyOf(secrets.jwtSecret), {
          algorithms: ['HS256'],
          clockTimestamp: seconds(now),
        });
        const { sub, sid, exp } = payload as { sub?: string; sid?: string; exp?: number };
        return sub && sid && exp
          ? { memberId: sub, sessionId: sid, expiresAt: new Date(exp * SECOND) }
          : undefined;
      } catch {
        return undefined;
      }
    },
  };
}
