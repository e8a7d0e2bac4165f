import type { Settings } from '../platform/settings.ts';
import { commentRoutes } from './comments.ts';
import { explorerRoutes } from './explorer.ts';
import { feedRoutes } from './feed.ts';
import { followRoutes } from './follows.ts';
import { friendshipRoutes } from './friendships.ts';
import { healthRoutes } from './health.ts';
import { type Areas, openApiDocument } from './http/openapi.ts';
import { type Route, withAliases } from './http/route.ts';
import { type HubListing, hubSchemas, negotiateRoutes } from './hubs.ts';
import { memberRoutes } from './members.ts';
import { notificationRoutes } from './notifications.ts';
import { postRoutes } from './posts.ts';
import { preferenceRoutes } from './preferences.ts';
import { reactionRoutes } from './reactions.ts';
import { sessionRoutes } from './sessions.ts';

const INTRODUCTION = `The backend of a social network. Register or log in under Accounts, then give the token to "Authorize".

Paths, ids and enum values are read in any case. What you may not see answers 404, just like what never existed.
Every write with a token takes an \`Idempotency-Key\` header, which makes it safe to retry for 24 hours.`;

function areasWith(hubs: readonly HubListing[]): Areas {
  const areas: Areas = {
    Accounts: [...sessionRoutes, ...memberRoutes],
    Friends: [...friendshipRoutes, ...followRoutes],
    Posts: [...feedRoutes, ...postRoutes],
    Comments: commentRoutes,
    Reactions: reactionRoutes,
    Notifications: [...notificationRoutes, ...preferenceRoutes],
    Hubs: negotiateRoutes(hubs),
    Service: healthRoutes,
  };
  return Object.fromEntries(
    Object.entries(areas).map(([name, routes]) => [name, routes.flatMap(withAliases)]),
  );
}

export function allRoutes(
  hubs: readonly HubListing[],
  { SWAGGER_ENABLED }: Pick<Settings, 'SWAGGER_ENABLED'>,
): Route[] {
  const areas = areasWith(hubs);
  const explorer = explorerRoutes((settings) =>
    openApiDocument(areas, INTRODUCTION, hubSchemas(hubs, settings), settings),
  );
  return [...Object.values(areas).flat(), ...(SWAGGER_ENABLED ? explorer : [])];
}
