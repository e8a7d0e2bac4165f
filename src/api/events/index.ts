import type { Route } from '../http/route.ts';
import { calendarRoutes } from './calendar.ts';
import { eventPlanRoutes } from './events.ts';

export const eventRoutes: Route[] = [...calendarRoutes, ...eventPlanRoutes];
