import { once } from 'node:events';
import { createServer, IncomingMessage, type Server, ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import type { Express } from 'express';
import { SECOND } from '../clock.ts';
import { errorMessage, OperatorError } from '../errors.ts';

const DRAIN_MS = 10 * SECOND;

export function httpServer(app: Express): Server {
  /**
   * Node hands every request with an Upgrade header to the sockets' listener. Some clients, Java's among
   * them, offer HTTP/2 that way on ordinary calls, which must be answered as if they had not.
   */
  class Request extends IncomingMessage {
    declare private offersUpgrade: boolean;

    get upgrade(): boolean {
      return this.offersUpgrade && this.headers.upgrade?.toLowerCase() !== 'h2c';
    }

    set upgrade(offered: boolean) {
      this.offersUpgrade = offered;
    }
  }
  class Response<Of extends IncomingMessage> extends ServerResponse<Of> {}

  // Express changes the prototype of every request and response, which makes all later work on them slow.
  // These are made with the prototypes that it will ask for.
  app.request = Object.setPrototypeOf(Request.prototype, app.request);
  app.response = Object.setPrototypeOf(Response.prototype, app.response);
  return createServer({ IncomingMessage: Request, ServerResponse: Response }, app);
}

/** Gives the port, which the system chooses if 0 was asked for. */
export async function listen(server: Server, host: string, port: number): Promise<number> {
  // Longer than a load balancer's idle timeout, so that it is never the server that closes first.
  server.keepAliveTimeout = 65 * SECOND;
  await once(server.listen({ host, port, backlog: 4096 }), 'listening').catch((error: unknown) => {
    throw new OperatorError(`Could not listen; check HOST and PORT. ${errorMessage(error)}`);
  });
  return (server.address() as AddressInfo).port;
}

/** Takes no new requests, and gives those under way some time to finish. */
export async function drain(server: Server): Promise<void> {
  server.prependListener('request', (_request, response) => response.setHeader('Connection', 'close'));
  const sweeping = setInterval(() => server.closeIdleConnections(), 20);
  const deadline = setTimeout(() => server.closeAllConnections(), DRAIN_MS);
  await new Promise((resolve) => server.close(resolve));
  clearInterval(sweeping);
  clearTimeout(deadline);
}
