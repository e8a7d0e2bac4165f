import type { Route } from '../http/route.ts';
import { generationRoutes } from './generation.ts';
import { keyRoutes } from './keys.ts';

export const licenseRoutes: Route[] = [...generationRoutes, ...keyRoutes];
