import { readUnsubscribeToken, unsubscribe } from '../../commands/campaigns/unsubscribe.ts';
import { generous } from '../../operations/admission.ts';
import { html } from '../../platform/text/html.ts';
import { storable } from '../../wire/fields.ts';
import { page, pageReply } from '../http/pages.ts';
import { type Route, route } from '../http/route.ts';

// A mail provider makes these calls for all of its users, from a few addresses.
const rateLimit = generous('unsubscribe');
const query = { token: storable.trim().default('') };

export const unsubscribeRoutes: Route[] = [
  route('GET /api/EmailCampaign/unsubscribe', {
    summary: 'A page that offers to unsubscribe',
    description: 'It changes nothing, since mail scanners follow every link.',
    access: 'public',
    rateLimit,
    query,
    reply: pageReply('Unsubscribe'),
    async handle({ command, platform, query: { token } }) {
      await readUnsubscribeToken(command, token);
      return page(
        platform.settings,
        `Stop mail from ${platform.settings.SITE_NAME}?`,
        html`<form method="post"><button name="List-Unsubscribe" value="One-Click">Unsubscribe</button></form>`,
      );
    },
  }),

  route('POST /api/EmailCampaign/unsubscribe', {
    summary: 'Unsubscribe with one click (RFC 8058)',
    description: "Switches the member's `emailNotifications` off. The body may be anything.",
    access: 'public',
    rateLimit,
    query,
    reply: pageReply('Unsubscribe'),
    async handle({ command, platform, query: { token } }) {
      await unsubscribe(command, token);
      return page(
        platform.settings,
        'You are unsubscribed',
        html`<p>From now on we write only about the security of your account. You can undo this in your notification settings.</p>`,
      );
    },
  }),
];
