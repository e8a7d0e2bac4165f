import type { IncomingMessage, ServerResponse } from 'node:http';
import proxyAddress from 'proxy-addr';
import { SECOND } from '../platform/clock.ts';
import { type Bucket, RateLimited } from '../platform/cluster/rate-limits.ts';
import { Unavailable } from '../platform/errors.ts';
import type { Settings } from '../platform/settings.ts';
import type { Services } from '../services.ts';
import { authenticate, type Caller } from './accounts/authentication.ts';

const HOUR_SECONDS = 3600;

/** For what is cheap and asked for often, such as health checks and static files. */
export const generous = (name: string) => (): Bucket => ({ name, limit: 6000, seconds: 60 });

/** For what protects a member, which must work when their general allowance is spent. */
export const setApart =
  (name: string) =>
  ({ RATE_LIMIT_USER }: Settings): Bucket => ({
    name,
    limit: Math.max(RATE_LIMIT_USER, 1000),
    seconds: HOUR_SECONDS,
  });

/** Counted apart, so that a client whose token has expired is always told so, and renews it. */
const EXPIRED_TOKENS = generous('expired tokens')();
const LONG_AGO = new Date(SECOND);

export function clientAddress(request: IncomingMessage, { TRUST_PROXY }: Settings): string {
  return proxyAddress(request, TRUST_PROXY) ?? 'unknown';
}

export function bearerToken({ headers }: IncomingMessage): string | undefined {
  return headers.authorization?.replace(/^bearer\s+/i, '');
}

/** Browsers cannot put a header on a socket, so hubs take the token in the query too. */
export function hubToken(request: IncomingMessage): string | undefined {
  const query = URL.parse(request.url ?? '', 'http://kith')?.searchParams ?? [];
  return bearerToken(request) ?? [...query].find(([name]) => name.toLowerCase() === 'access_token')?.[1];
}

export function generalBucket(settings: Settings, caller: Caller | undefined): Bucket {
  return caller
    ? { name: 'user', limit: settings.RATE_LIMIT_USER, seconds: HOUR_SECONDS }
    : { name: 'anonymous', limit: settings.RATE_LIMIT_ANONYMOUS, seconds: HOUR_SECONDS };
}

/** Finds out whose token it is, and counts the request. One with a forged token counts as anonymous. */
export async function identifyAndCount(
  services: Services,
  response: ServerResponse,
  token: string | undefined,
  bucketFor: (caller: Caller | undefined) => Bucket,
): Promise<Caller | undefined> {
  let caller: Caller | undefined;
  try {
    caller = token ? await authenticate(services, token) : undefined;
    return caller;
  } finally {
    const who = caller?.id ?? clientAddress(response.req, services.settings);
    const hasExpired = !caller && token && services.tokens.verify(token, LONG_AGO);
    await count(services, response, hasExpired ? EXPIRED_TOKENS : bucketFor(caller), who);
  }
}

async function count(
  { limits, clock }: Services,
  response: ServerResponse,
  bucket: Bucket,
  who: string,
): Promise<void> {
  const allowance = await limits.use(bucket, who);
  response.setHeader('X-RateLimit-Limit', allowance.limit);
  response.setHeader('X-RateLimit-Remaining', allowance.remaining);
  response.setHeader('X-RateLimit-Reset', Math.floor(clock.now().getTime() / SECOND) + allowance.secondsLeft);
  if (!allowance.isAllowed) throw new RateLimited(allowance);
}

/** What admins need before they have a token, and what watches the service. */
const OPEN_IN_MAINTENANCE =
  /^\/(api\/(health|Authentication\/(login|external-login|verify-2fa|refresh-token|logout))$|metrics|swagger|media|\()/;

export function requireOpenFor(
  { MAINTENANCE_MODE }: Settings,
  caller: Caller | undefined,
  path: string,
): void {
  if (!MAINTENANCE_MODE || caller?.roles.includes('Admin') || OPEN_IN_MAINTENANCE.test(path)) return;
  throw new Unavailable('The service is down for maintenance.');
}
