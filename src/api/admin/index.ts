import type { Route } from '../http/route.ts';
import { auditRoutes } from './audit.ts';
import { backupRoutes } from './backups.ts';
import { eventRoutes } from './events.ts';
import { jobRoutes } from './jobs.ts';
import { projectionRoutes } from './projections.ts';
import { settingsRoutes } from './settings.ts';
import { userRoutes } from './users.ts';

export const adminRoutes: Route[] = [
  ...settingsRoutes,
  ...userRoutes,
  ...backupRoutes,
  ...projectionRoutes,
  ...eventRoutes,
  ...auditRoutes,
  ...jobRoutes,
];
