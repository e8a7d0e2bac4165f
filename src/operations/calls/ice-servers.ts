import { createHmac } from 'node:crypto';
import { SECOND } from '../../platform/clock.ts';
import type { Settings } from '../../platform/settings.ts';

export interface IceServer {
  readonly urls: string[];
  readonly username?: string;
  readonly credential?: string;
}

export interface IceConfiguration {
  readonly iceServers: IceServer[];
  readonly expiresAt: string | null;
}

/** TURN credentials are made the way that coturn's `use-auth-secret` checks them, so nothing is stored. */
export function iceConfiguration(
  { STUN_URLS, TURN_URLS, TURN_SECRET, TURN_TTL_SECONDS }: Settings,
  memberId: string,
  now: Date,
): IceConfiguration {
  const stun = STUN_URLS.length > 0 ? [{ urls: STUN_URLS }] : [];
  if (TURN_URLS.length === 0 || !TURN_SECRET) return { iceServers: stun, expiresAt: null };

  const expiry = Math.floor(now.getTime() / SECOND) + TURN_TTL_SECONDS;
  const username = `${expiry}:${memberId}`;
  const credential = createHmac('sha1', TURN_SECRET).update(username).digest('base64');
  return {
    iceServers: [...stun, { urls: TURN_URLS, username, credential }],
    expiresAt: new Date(expiry * SECOND).toISOString(),
  };
}
