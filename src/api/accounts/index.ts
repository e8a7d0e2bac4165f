import type { Route } from '../http/route.ts';
import { externalLoginRoutes } from './external-login.ts';
import { impersonationRoutes } from './impersonation.ts';
import { invitationRoutes } from './invitations.ts';
import { pageRoutes } from './pages.ts';
import { recoveryRoutes } from './recovery.ts';
import { twoFactorRoutes } from './two-factor.ts';

export const accountRoutes: Route[] = [
  ...recoveryRoutes,
  ...twoFactorRoutes,
  ...externalLoginRoutes,
  ...impersonationRoutes,
  ...pageRoutes,
  ...invitationRoutes,
];
