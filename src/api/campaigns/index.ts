import type { Route } from '../http/route.ts';
import { managementRoutes } from './campaigns.ts';
import { unsubscribeRoutes } from './unsubscribe.ts';

export const campaignRoutes: Route[] = [...managementRoutes, ...unsubscribeRoutes];
