import { type IncomingMessage, STATUS_CODES } from 'node:http';
import type { Duplex } from 'node:stream';
import { failure, problemOf } from '../api/shapes/problems.ts';
import type { Services } from '../commands/command.ts';
import { authenticate, type Caller } from '../commands/sessions.ts';
import { forbidden, found, unauthorized } from '../domain/refusal.ts';
import type { Hub } from './hub.ts';

/** Decides which hub a request for a socket wants, and whose it is. */
export async function admitSocket(
  services: Services,
  hubs: readonly Hub[],
  request: IncomingMessage,
): Promise<{ hub: Hub; caller: Caller }> {
  const { pathname, searchParams } = found(URL.parse(request.url ?? '', 'http://kith'), 'Hub');
  const wanted = pathname.replace(/\/$/, '').toLowerCase();
  const hub = found(
    hubs.find(({ paths }) => paths.some((path) => path.toLowerCase() === wanted)),
    'Hub',
  );

  // Browsers cannot put a header on a socket.
  const token = request.headers.authorization?.replace(/^bearer\s+/i, '') ?? searchParams.get('access_token');
  if (!token) throw unauthorized('A hub needs an access token.');
  const caller = await authenticate(services, token);
  const named = searchParams.get('userId');
  if (named && named.toLowerCase() !== caller.id)
    throw forbidden('userId is not the user that the token belongs to.');
  await services.limits.require(
    { name: 'sockets', limit: services.settings.RATE_LIMIT_HUB, seconds: 60 },
    caller.id,
  );
  return { hub, caller };
}

export function refuseSocket(socket: Duplex, error: unknown): void {
  const { status, body } = failure(problemOf(error));
  const head = [
    `HTTP/1.1 ${status} ${STATUS_CODES[status]}`,
    'Connection: close',
    'Content-Type: application/json; charset=utf-8',
    `Content-Length: ${Buffer.byteLength(body)}`,
  ];
  socket.end(`${head.join('\r\n')}\r\n\r\n${body}`, () => socket.destroy());
}
