import cors from 'cors';
import express, { type Express, type NextFunction, type Request, type Response, Router } from 'express';
import { invalid, notFound } from '../../domain/refusal.ts';
import { requireUnique } from '../../domain/unique.ts';
import { generous } from '../../operations/admission.ts';
import type { Services } from '../../services.ts';
import { serveRoute } from './pipeline.ts';
import { noContent } from './replies.ts';
import { type Route, route } from './route.ts';

const EXPOSED_HEADERS = [
  'X-RateLimit-Limit',
  'X-RateLimit-Remaining',
  'X-RateLimit-Reset',
  'Retry-After',
  'X-Request-Id',
];

// What no route takes goes through the same pipeline, so that it is counted, logged and enveloped alike.
const refusing = (name: string, refusal: () => Error): Route =>
  route(`GET /(${name})`, {
    summary: name,
    access: 'optional',
    reply: noContent,
    handle: () => Promise.reject(refusal()),
  });
const unknown = refusing('unknown', () => notFound('Route'));
const malformed = refusing('malformed', () => invalid('path', 'The address is not validly percent-encoded.'));
const preflight = route('GET /(preflight)', {
  summary: 'preflight',
  access: 'public',
  rateLimit: generous('preflight'),
  reply: noContent,
  handle: () => undefined,
});

/** "/api/post" for "/api/Post/{id}/save"; elsewhere the first segment alone. */
function areaOf(path: string): string {
  return /^(\/api)?\/[^/]*/i.exec(path)?.[0].toLowerCase() ?? '';
}

/** A router for each area, so that a request is matched against a few routes and not hundreds. */
function routersByArea(services: Services, routes: readonly Route[]): Map<string, Router> {
  const routers = new Map<string, Router>();
  // "{" sorts after every letter, so "/saved" is tried before "/{postId}".
  for (const each of routes.toSorted((a, b) => (a.path.toLowerCase() < b.path.toLowerCase() ? -1 : 1))) {
    const router = routers.get(areaOf(each.path)) ?? Router();
    const method = each.method.toLowerCase() as Lowercase<Route['method']>;
    router[method](each.path.replace(/{(\w+)}/g, ':$1'), serveRoute(services, each));
    routers.set(areaOf(each.path), router);
  }
  return routers;
}

export function createHttpApp(services: Services, routes: readonly Route[]): Express {
  requireUnique(
    'route',
    routes.map(({ method, path }) => `${method} ${path.toLowerCase().replace(/{\w+}/g, '{}')}`),
  );
  const routers = routersByArea(services, routes);
  const servePreflight = serveRoute(services, preflight);
  const serveMalformed = serveRoute(services, malformed);
  const origins = services.settings.CORS_ORIGINS;

  const app = express().disable('x-powered-by');
  if (origins.length > 0) {
    // A browser names its origin in one way only: in lower case, with no path and no default port.
    const origin = origins.includes('*') || origins.map((address) => new URL(address).origin);
    app.use(
      cors({
        origin,
        credentials: true,
        exposedHeaders: EXPOSED_HEADERS,
        maxAge: 600,
        preflightContinue: true,
      }),
    );
  }
  app.use((request, response, next) => {
    if (request.method === 'OPTIONS') return servePreflight(request, response);
    const router = routers.get(areaOf(request.path));
    return router ? router(request, response, next) : next();
  });
  app.use(serveRoute(services, unknown));
  app.use((_error: unknown, request: Request, response: Response, _next: NextFunction) =>
    serveMalformed(request, response),
  );
  return app;
}
