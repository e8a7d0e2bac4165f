import type { Route } from '../http/route.ts';
import { groupSetupRoutes } from './groups.ts';
import { membershipRoutes } from './memberships.ts';
import { groupModerationRoutes } from './moderation.ts';

export const groupRoutes: Route[] = [...groupSetupRoutes, ...membershipRoutes, ...groupModerationRoutes];
