import { createHttpApp } from './api/http/app.ts';
import { refuseUnreadable } from './api/http/unreadable.ts';
import { allRoutes } from './api/index.ts';
import type { Shutdown } from './platform/concurrency/background.ts';
import { drain, httpServer, listen } from './platform/http/server.ts';
import { hubs } from './realtime/index.ts';
import { HubServer } from './realtime/server.ts';
import type { Wiring } from './services.ts';

/** Opens the routes and the hubs. */
export async function serve(services: Wiring, shutdown: Shutdown): Promise<HubServer> {
  const { settings } = services;
  const server = httpServer(createHttpApp(services, allRoutes(hubs, settings)));
  const hubServer = new HubServer(services, hubs);
  server.on('clientError', refuseUnreadable);
  server.on('upgrade', (request, socket, head) => hubServer.upgrade(request, socket, head));
  shutdown.add({ stop: async () => void (await Promise.all([drain(server), hubServer.stop()])) });
  const port = await listen(server, settings.HOST, settings.PORT);
  services.settings = { ...services.settings, PORT: port };
  return hubServer;
}
