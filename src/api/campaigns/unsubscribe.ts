import { readUnsubscribeToken, unsubscribe } from '../../commands/campaigns/unsubscribe.ts';
import { type Html, html } from '../../platform/html.ts';
import { generous } from '../http/admission.ts';
import { type Writer, written } from '../http/replies.ts';
import { type Route, route } from '../http/route.ts';
import { label } from '../shapes/fields.ts';

function page(title: string, content: Html): Writer {
  const markup = html`<!doctype html>
<html lang="en">
<head><meta charset="utf-8"><meta name="viewport" content="width=device-width"><title>${title}</title></head>
<body><h1>${title}</h1>${content}</body>
</html>
`;
  return (response) => {
    response.writeHead(200, {
      'Content-Type': 'text/html; charset=utf-8',
      'Content-Security-Policy': "default-src 'none'; form-action 'self'; frame-ancestors 'none'",
      'Referrer-Policy': 'no-referrer',
    });
    response.end(markup.toString());
  };
}

// A mail provider makes these calls for all of its users, from a few addresses.
const rateLimit = generous('unsubscribe');
const query = { token: label(200) };

export const unsubscribeRoutes: Route[] = [
  route('GET /api/EmailCampaign/unsubscribe', {
    summary: 'A page that offers to unsubscribe',
    description: 'It changes nothing, since mail scanners follow every link.',
    access: 'public',
    rateLimit,
    query,
    reply: written('text/html'),
    handle({ platform, query: { token } }) {
      readUnsubscribeToken(platform, token);
      return page(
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
    reply: written('text/html'),
    async handle({ command, query: { token } }) {
      await unsubscribe(command, token);
      return page(
        'You are unsubscribed',
        html`<p>From now on we write only about the security of your account. You can undo this in your notification settings.</p>`,
      );
    },
  }),
];
