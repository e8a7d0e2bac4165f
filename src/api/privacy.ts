import { z } from 'zod';
import { changePrivacy } from '../commands/privacy.ts';
import { privacy, WHO_CAN_REACH, WHO_CAN_REQUEST, WHO_CAN_SEE } from '../domain/privacy.ts';
import { setApart } from '../operations/admission.ts';
import { privacyOf } from '../projections/privacy/queries.ts';
import { decidesAudience } from '../wire/field-names.ts';
import { choice, flag } from '../wire/fields.ts';
import { visibility } from '../wire/posts.ts';
import { ok } from './http/replies.ts';
import { type Route, route } from './http/route.ts';

const Privacy = privacy.meta({ id: 'Privacy' });

const whoCanReach = decidesAudience(choice(WHO_CAN_REACH));
const whoCanSee = decidesAudience(choice(WHO_CAN_SEE));
const shows = decidesAudience(flag);

const changes = z
  .object({
    whoCanSendRequests: decidesAudience(choice(WHO_CAN_REQUEST)),
    whoCanMessage: whoCanReach,
    whoCanCall: whoCanReach,
    whoCanTag: whoCanReach,
    whoCanAddToChats: whoCanReach,
    whoCanSeeFriends: whoCanSee,
    whoCanSeeAbout: whoCanSee,
    showEmailToFriends: shows,
    showOnlineStatus: shows,
    sendReadReceipts: shows,
    isDiscoverable: shows,
    defaultPostVisibility: visibility,
  })
  .partial();

export const privacyRoutes: Route[] = [
  route('GET /api/Privacy', {
    summary: "The caller's privacy settings",
    access: 'User',
    reply: ok(Privacy),
    handle: ({ view, caller }) => privacyOf(view.db, caller.id),
  }),

  route('PUT /api/Privacy', {
    summary: 'Change who may reach the caller, and what others see of them',
    description: 'Changes only the fields that are sent.',
    access: 'User',
    rateLimit: setApart('privacy'),
    body: changes,
    reply: ok(Privacy),
    async handle({ command, view, caller, body }) {
      await changePrivacy(command, body);
      return privacyOf(view.db, caller.id);
    },
  }),
];
