import type { Route } from '../http/route.ts';
import { searchAdminRoutes } from './admin.ts';
import { hashtagRoutes } from './hashtags.ts';
import { recommendationRoutes } from './recommendations.ts';
import { textSearchRoutes } from './search.ts';

export const searchRoutes: Route[] = [
  ...textSearchRoutes,
  ...hashtagRoutes,
  ...recommendationRoutes,
  ...searchAdminRoutes,
];
