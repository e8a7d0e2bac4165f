import type { Route } from '../http/route.ts';
import { dashboardRoutes } from './dashboards.ts';
import { engagementRoutes } from './engagement.ts';

export const analyticsRoutes: Route[] = [...engagementRoutes, ...dashboardRoutes];
