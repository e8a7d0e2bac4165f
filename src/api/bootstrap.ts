import { z } from 'zod';
import { generous } from '../operations/admission.ts';
import { publicUrl, REGISTRATION_MODES } from '../platform/settings.ts';
import { ok } from './http/replies.ts';
import { type Route, route } from './http/route.ts';
import type { HubListing } from './hubs.ts';

const Bootstrap = z.object({
  siteName: z.string(),
  storageUrl: z.url().meta({ description: 'Every signed media address begins with this.' }),
  hubs: z.array(z.string()),
  vapidPublicKey: z.string(),
  registration: z.object({ isOpen: z.boolean(), mode: z.enum(REGISTRATION_MODES), minimumAge: z.int() }),
  membersOnly: z.boolean(),
  limits: z.record(z.string(), z.int()),
});

export function bootstrapRoute(hubs: readonly HubListing[]): Route {
  return route('GET /api/mobile/bootstrap', {
    summary: 'What an app needs to know before anyone signs in',
    access: 'public',
    rateLimit: generous('bootstrap'),
    reply: ok(Bootstrap),
    handle: ({ platform: { settings }, command }) => ({
      siteName: settings.SITE_NAME,
      storageUrl: `${publicUrl(settings)}/media`,
      hubs: hubs.flatMap(({ paths }) => paths),
      vapidPublicKey: command.services.push.browser.publicKey,
      registration: {
        isOpen: settings.REGISTRATION_OPEN,
        mode: settings.REGISTRATION_MODE,
        minimumAge: settings.MINIMUM_AGE,
      },
      membersOnly: settings.MEMBERS_ONLY,
      limits: {
        usernameLength: settings.MAX_USERNAME_LENGTH,
        jsonBytes: settings.MAX_JSON_BYTES,
        captionLength: settings.MAX_CAPTION_LENGTH,
        commentLength: settings.MAX_COMMENT_LENGTH,
        messageLength: settings.MAX_MESSAGE_LENGTH,
        filesPerPost: settings.MAX_FILES,
        fileBytes: settings.MAX_FILE_BYTES,
        imagePixels: settings.MAX_IMAGE_PIXELS,
        friends: settings.MAX_FRIENDS,
        groupMembers: settings.MAX_GROUP_MEMBERS,
        mentionsPerPost: settings.MAX_MENTIONS,
        hashtagsPerPost: settings.MAX_HASHTAGS,
        hubMessageBytes: settings.MAX_HUB_MESSAGE_BYTES,
      },
    }),
  });
}
