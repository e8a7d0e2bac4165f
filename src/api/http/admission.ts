import type { IncomingMessage, ServerResponse } from 'node:http';
import proxyAddress from 'proxy-addr';
import type { Services } from '../../commands/command.ts';
import { authenticate, type Caller } from '../../commands/sessions.ts';
import { forbidden, unauthorized } from '../../domain/refusal.ts';
import { mayActAs } from '../../domain/roles.ts';
import { SECOND } from '../../platform/clock.ts';
import { type Bucket, RateLimited } from '../../platform/rate-limits.ts';
import type { Settings } from '../../platform/settings.ts';
import type { Route } from './route.ts';

const HOUR_SECONDS = 3600;

/** For what is cheap and asked for often, such as health checks and static files. */
export const generous = (name: string) => (): Bucket => ({ name, limit: 6000, seconds: 60 });

export function clientAddress(request: IncomingMessage, { TRUST_PROXY }: Settings): string {
  return (TRUST_PROXY ? proxyAddress(request, TRUST_PROXY) : request.socket.remoteAddress) ?? 'unknown';
}

async function identify(
  services: Services,
  request: IncomingMessage,
  { access }: Route,
): Promise<Caller | undefined> {
  const header = request.headers.authorization;
  if (access === 'public' || !header) return undefined;
  return authenticate(services, header.replace(/^bearer\s+/i, ''));
}

async function count(
  { settings, limits, clock }: Services,
  request: IncomingMessage,
  response: ServerResponse,
  route: Route,
  caller: Caller | undefined,
): Promise<void> {
  const general = caller
    ? { name: 'user', limit: settings.RATE_LIMIT_USER, seconds: HOUR_SECONDS }
    : { name: 'anonymous', limit: settings.RATE_LIMIT_ANONYMOUS, seconds: HOUR_SECONDS };
  const allowance = await limits.use(
    route.rateLimit?.(settings) ?? general,
    caller?.id ?? clientAddress(request, settings),
  );
  response.setHeader('X-RateLimit-Limit', allowance.limit);
  response.setHeader('X-RateLimit-Remaining', allowance.remaining);
  response.setHeader('X-RateLimit-Reset', Math.floor(clock.now().getTime() / SECOND) + allowance.secondsLeft);
  if (!allowance.isAllowed) throw new RateLimited(allowance);
}

/** Finds out who is calling, counts the request against their limit, and applies the route's access rule. */
export async function admit(
  services: Services,
  request: IncomingMessage,
  response: ServerResponse,
  route: Route,
): Promise<Caller | undefined> {
  let caller: Caller | undefined;
  try {
    caller = await identify(services, request, route);
  } finally {
    // A bad token is counted too, as an anonymous request.
    await count(services, request, response, route, caller);
  }
  const { access } = route;
  if (access === 'public' || access === 'optional') return caller;
  if (!caller) throw unauthorized('Sign in, and send the token as "Authorization: Bearer <token>".');
  if (!mayActAs(caller.roles, access)) throw forbidden(`This needs the ${access} role.`);
  return caller;
}
