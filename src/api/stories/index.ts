import type { Route } from '../http/route.ts';
import { feedRoutes } from './feeds.ts';
import { responseRoutes } from './responses.ts';
import { itemRoutes } from './stories.ts';

export const storyRoutes: Route[] = [...itemRoutes, ...feedRoutes, ...responseRoutes];
