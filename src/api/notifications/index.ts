import type { Route } from '../http/route.ts';
import { groupedRoutes } from './grouped.ts';
import { inboxRoutes } from './inbox.ts';
import { preferenceRoutes } from './preferences.ts';
import { sendingRoutes } from './sending.ts';

export const notificationRoutes: Route[] = [
  ...groupedRoutes,
  ...inboxRoutes,
  ...sendingRoutes,
  ...preferenceRoutes,
];
