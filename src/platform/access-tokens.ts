import { createSecretKey } from 'node:crypto';
import jwt from 'jsonwebtoken';
import { SECOND } from './clock.ts';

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

export function accessTokens(secret: Buffer): AccessTokens {
  // Given raw bytes, the library would build a key on every call, at thirty times the cost.
  const key = createSecretKey(secret);
  return {
    sign: ({ memberId, sessionId, expiresAt }, now) =>
      jwt.sign({ sub: memberId, sid: sessionId, iat: seconds(now), exp: seconds(expiresAt) }, key),
    verify(token, now): Claims | undefined {
      try {
        const payload = jwt.verify(token, key, { algorithms: ['HS256'], clockTimestamp: seconds(now) });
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
