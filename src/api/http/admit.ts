import { createHash, timingSafeEqual } from 'node:crypto';
import type { IncomingMessage, ServerResponse } from 'node:http';
import { mayActAs } from '../../domain/accounts/roles.ts';
import { forbidden, unauthorized } from '../../domain/refusal.ts';
import type { Caller } from '../../operations/accounts/authentication.ts';
import { bearerToken, generalBucket, identifyAndCount, requireOpenFor } from '../../operations/admission.ts';
import type { Settings } from '../../platform/settings.ts';
import type { Services } from '../../services.ts';
import type { Route } from './route.ts';

const digest = (text: string): Buffer => createHash('sha256').update(text).digest();

/** It opens one route and stands for no member, so it needs no database and works during an outage. */
function isMetricsToken({ METRICS_TOKEN }: Settings, { path }: Route, token: string | undefined): boolean {
  if (path !== '/metrics' || !METRICS_TOKEN || !token) return false;
  return timingSafeEqual(digest(token), digest(METRICS_TOKEN));
}

/** Finds out who is calling, counts the request against their limit, and applies the route's access rule. */
export async function admit(
  services: Services,
  request: IncomingMessage,
  response: ServerResponse,
  route: Route,
): Promise<Caller | undefined> {
  const { settings } = services;
  const { access, rateLimit } = route;
  const token = access === 'public' ? undefined : (route.readToken ?? bearerToken)(request);
  const isScraper = isMetricsToken(settings, route, token);
  const caller = await identifyAndCount(
    services,
    response,
    isScraper ? undefined : token,
    (known) => rateLimit?.(settings) ?? generalBucket(settings, known),
  );
  if (!route.isWebApp) requireOpenFor(settings, caller, route.path);
  const isClosedToVisitors = settings.MEMBERS_ONLY && route.method === 'GET';
  if (access === 'public' || (access === 'optional' && !isClosedToVisitors) || isScraper) return caller;
  if (!caller) throw unauthorized('Sign in, and send the token as "Authorization: Bearer <token>".');
  if (access !== 'optional' && !mayActAs(caller.roles, access))
    throw forbidden(`This needs the ${access} role.`);
  return caller;
}
