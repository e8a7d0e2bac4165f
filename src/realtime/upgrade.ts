import type { ServerResponse } from 'node:http';
import { z } from 'zod';
import { found, unauthorized } from '../domain/refusal.ts';
import type { Caller } from '../operations/accounts/authentication.ts';
import { requireOwn } from '../operations/accounts/authentication.ts';
import { generalBucket, hubToken, identifyAndCount, requireOpenFor } from '../operations/admission.ts';
import type { Services } from '../services.ts';
import { guid } from '../wire/fields.ts';
import { parseInput, withoutBlanks } from '../wire/input.ts';
import { sendFailure } from '../wire/responses.ts';
import type { Hub } from './hub.ts';

const HubQuery = z.object({ userId: guid.optional() });

/** Decides which hub a request for a socket wants, and whose it is. */
export async function admitSocket(
  services: Services,
  hubs: readonly Hub[],
  response: ServerResponse,
): Promise<{ hub: Hub; caller: Caller }> {
  const { settings } = services;
  const address = URL.parse(response.req.url ?? '', 'http://kith');
  const token = hubToken(response.req);
  const caller = await identifyAndCount(services, response, token, (known) =>
    known ? { name: 'sockets', limit: settings.RATE_LIMIT_HUB, seconds: 60 } : generalBucket(settings, known),
  );

  const wanted = address?.pathname.replace(/\/$/, '').toLowerCase();
  const hub = found(
    hubs.find(({ paths }) => paths.some((path) => path.toLowerCase() === wanted)),
    'Hub',
  );
  if (!caller) throw unauthorized('A hub needs an access token.');
  requireOpenFor(settings, caller, '/hubs');
  const query = parseInput(
    HubQuery,
    withoutBlanks(Object.fromEntries(address?.searchParams ?? []), ''),
    'query',
  );
  if (query.userId) requireOwn(query.userId, caller);
  return { hub, caller };
}

/** Answers as a route would, and hangs up. */
export function refuseSocket(
  services: Services,
  response: ServerResponse,
  requestId: string,
  error: unknown,
): void {
  const { socket } = response.req;
  response.shouldKeepAlive = false;
  response.assignSocket(socket);
  response.once('finish', () => socket.destroySoon());
  sendFailure(services, response, requestId, error);
  services.logger.info({ requestId, status: response.statusCode }, 'socket refused');
}
