import type { Route } from '../http/route.ts';
import { appealRoutes } from './appeals.ts';
import { blocklistRoutes } from './blocklists.ts';
import { caseRoutes } from './cases.ts';
import { memberRoutes } from './members.ts';

export const moderationRoutes: Route[] = [
  ...caseRoutes,
  ...memberRoutes,
  ...appealRoutes,
  ...blocklistRoutes,
];
