import { createHash } from 'node:crypto';
import { z } from 'zod';
import { type LinkPurpose, requireOwnerOfLink, verifyEmail } from '../../commands/accounts/mailed-links.ts';
import { resetPassword } from '../../commands/accounts/passwords.ts';
import type { AnyCommand } from '../../commands/command.ts';
import { Refusal } from '../../domain/refusal.ts';
import { type Html, html } from '../../platform/html.ts';
import { type Writer, written } from '../http/replies.ts';
import { type Route, route } from '../http/route.ts';
import { newPassword, storable } from '../shapes/fields.ts';

// The pages that mailed links open. Mail scanners open links too, so only a page's form changes anything.

const STYLE = html`body{font:16px/1.5 system-ui,sans-serif;max-width:26em;margin:3em auto;padding:0 1em}
input,button{display:block;font:inherit;padding:.5em;margin:.3em 0 1em}`;

const POLICY = [
  "default-src 'none'",
  `style-src 'sha256-${createHash('sha256').update(String(STYLE)).digest('base64')}'`,
  "form-action 'self'",
  "base-uri 'none'",
  "frame-ancestors 'none'",
].join('; ');

const TITLES: Record<LinkPurpose, string> = {
  'verify-email': 'Verify your email',
  'reset-password': 'Choose a new password',
};

const FIELDS: Record<LinkPurpose, Html> = {
  'verify-email': html`<button>This email is mine</button>`,
  'reset-password': html`<label>New password, of at least 8 characters
<input type="password" name="newPassword" autocomplete="new-password" minlength="8" required autofocus></label>
<button>Change the password</button>`,
};

const form = (purpose: LinkPurpose, token: string): Html =>
  html`<form method="post" action="${purpose}"><input type="hidden" name="token" value="${token}">${FIELDS[purpose]}</form>`;

const alert = (message: string | undefined): Html => html`<p role="alert">${message}</p>`;

function page({ services }: AnyCommand, purpose: LinkPurpose, status: number, content: Html): Writer {
  const markup = html`<!doctype html>
<html lang="en">
<head><meta charset="utf-8"><meta name="viewport" content="width=device-width"><meta name="robots" content="noindex">
<title>${TITLES[purpose]} | ${services.settings.SITE_NAME}</title><style>${STYLE}</style></head>
<body><h1>${TITLES[purpose]}</h1>${content}</body>
</html>
`;
  return (response) => {
    response.writeHead(status, {
      'Content-Type': 'text/html; charset=utf-8',
      'Content-Security-Policy': POLICY,
      'Referrer-Policy': 'no-referrer',
    });
    response.end(String(markup));
  };
}

/** Shows `content` once the work is done, or else why the link is no good. */
async function pageAfter(
  command: AnyCommand,
  purpose: LinkPurpose,
  work: Promise<unknown>,
  content: Html,
): Promise<Writer> {
  try {
    await work;
    return page(command, purpose, 200, content);
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    return page(command, purpose, 400, alert(error.details?.token?.[0] ?? error.message));
  }
}

const token = storable.trim().default('');
const reply = written('text/html', [200, 400]);

function landing(purpose: LinkPurpose): Route {
  return route(`GET /account/${purpose}`, {
    summary: `The page "${TITLES[purpose]}", which a mailed link opens`,
    access: 'public',
    query: { token },
    reply,
    handle: ({ command, query }) =>
      pageAfter(
        command,
        purpose,
        requireOwnerOfLink(command, purpose, query.token),
        form(purpose, query.token),
      ),
  });
}

export const pageRoutes: Route[] = [
  landing('verify-email'),
  route('POST /account/verify-email', {
    summary: 'The form of the page that verifies an email',
    access: 'public',
    body: z.object({ token }),
    reply,
    handle: ({ command, body }) =>
      pageAfter(
        command,
        'verify-email',
        verifyEmail(command, body.token),
        html`<p>Your email is verified.</p>`,
      ),
  }),

  landing('reset-password'),
  route('POST /account/reset-password', {
    summary: 'The form of the page that resets a password',
    access: 'public',
    body: z.object({ token, newPassword: z.string().default('') }),
    reply,
    handle({ command, body }) {
      const fault = newPassword.safeParse(body.newPassword).error?.issues[0];
      if (fault) {
        return page(
          command,
          'reset-password',
          400,
          html`${alert(fault.message)}${form('reset-password', body.token)}`,
        );
      }
      const success = html`<p>Your password has been changed, and every device signed out. You can sign in now.</p>`;
      return pageAfter(
        command,
        'reset-password',
        resetPassword(command, body.token, body.newPassword),
        success,
      );
    },
  }),
];
