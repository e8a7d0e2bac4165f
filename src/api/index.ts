import type { Settings } from '../platform/settings.ts';
import { closureRoutes } from './accounts/closure.ts';
import { accountRoutes } from './accounts/index.ts';
import { pictureRoutes } from './accounts/pictures.ts';
import { memberRoutes } from './accounts/profile.ts';
import { sessionRoutes } from './accounts/sessions.ts';
import { adminRoutes } from './admin/index.ts';
import { analyticsRoutes } from './analytics/index.ts';
import { announcementRoutes } from './announcements.ts';
import { assistantRoutes } from './assistant/index.ts';
import { badgeRoutes } from './badges.ts';
import { blogRoutes } from './blogs/index.ts';
import { bootstrapRoute } from './bootstrap.ts';
import { callRoutes } from './calls.ts';
import { campaignRoutes } from './campaigns/index.ts';
import { chatRoutes } from './chat/index.ts';
import { eventRoutes } from './events/index.ts';
import { explorerRoutes } from './explorer/index.ts';
import { feedRoutes } from './feed.ts';
import { followRoutes } from './friendships/follows.ts';
import { friendshipRoutes } from './friendships/friendships.ts';
import { groupRoutes } from './groups/index.ts';
import { healthRoutes } from './health.ts';
import { type Areas, openApiDocument } from './http/openapi.ts';
import { type Route, withAliases } from './http/route.ts';
import { type HubListing, hubSchemas, negotiateRoutes } from './hubs.ts';
import { licenseRoutes } from './licenses/index.ts';
import { mediaFileRoutes } from './media/files.ts';
import { mediaRoutes } from './media/media.ts';
import { moderationRoutes } from './moderation/index.ts';
import { muteRoutes } from './mutes.ts';
import { notificationRoutes } from './notifications/index.ts';
import { pollRoutes } from './polls.ts';
import { commentRoutes } from './posts/comments.ts';
import { postControlRoutes } from './posts/controls.ts';
import { postRoutes } from './posts/posts.ts';
import { profilePostRoutes } from './posts/profile.ts';
import { reactionRoutes } from './posts/reactions.ts';
import { privacyRoutes } from './privacy.ts';
import { pushRoutes } from './push/index.ts';
import { searchRoutes } from './search/index.ts';
import { storyRoutes } from './stories/index.ts';
import { strangerRoutes } from './strangers.ts';
import { supportRoutes } from './support/index.ts';
import { webRoutes } from './web/index.ts';
import { webhookRoutes } from './webhooks.ts';

const INTRODUCTION = `The backend of a social network. Register or log in under Accounts, then give the token to "Authorize".

Paths, ids and enum values are read in any case. What you may not see answers 404, just like what never existed.
Every write with a token takes an \`Idempotency-Key\` header, which makes it safe to retry for 24 hours.`;

function areasWith(hubs: readonly HubListing[]): Areas {
  const areas: Areas = {
    Accounts: [...sessionRoutes, ...memberRoutes, ...pictureRoutes, ...accountRoutes, ...closureRoutes],
    Friends: [...friendshipRoutes, ...followRoutes],
    Privacy: [...privacyRoutes, ...muteRoutes, ...postControlRoutes],
    Posts: [...feedRoutes, ...postRoutes, ...profilePostRoutes],
    Polls: pollRoutes,
    Comments: commentRoutes,
    Reactions: reactionRoutes,
    Groups: groupRoutes,
    Events: eventRoutes,
    Notifications: [...notificationRoutes, ...badgeRoutes],
    Stories: storyRoutes,
    Media: [...mediaRoutes, ...mediaFileRoutes],
    Chat: chatRoutes,
    Calls: callRoutes,
    'Stranger chat': strangerRoutes,
    Push: pushRoutes,
    Discovery: searchRoutes,
    Blogs: blogRoutes,
    Analytics: analyticsRoutes,
    Moderation: moderationRoutes,
    Announcements: announcementRoutes,
    Support: supportRoutes,
    Campaigns: campaignRoutes,
    Licences: licenseRoutes,
    Assistant: assistantRoutes,
    Webhooks: webhookRoutes,
    Administration: adminRoutes,
    Hubs: negotiateRoutes(hubs),
    Service: [...healthRoutes, bootstrapRoute(hubs)],
  };
  return Object.fromEntries(
    Object.entries(areas).map(([name, routes]) => [name, routes.flatMap(withAliases)]),
  );
}

export function describeApi(hubs: readonly HubListing[], settings: Settings): object {
  return openApiDocument(areasWith(hubs), INTRODUCTION, hubSchemas(hubs, settings), settings);
}

export function allRoutes(
  hubs: readonly HubListing[],
  { SWAGGER_ENABLED }: Pick<Settings, 'SWAGGER_ENABLED'>,
): Route[] {
  const explorer = explorerRoutes((settings) => describeApi(hubs, settings));
  return [...Object.values(areasWith(hubs)).flat(), ...webRoutes, ...(SWAGGER_ENABLED ? explorer : [])];
}
