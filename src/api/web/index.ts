import type { Route } from '../http/route.ts';
import { appRoutes } from './app.ts';
import { consoleRoutes } from './console.ts';

export const webRoutes: Route[] = [...appRoutes, ...consoleRoutes];
