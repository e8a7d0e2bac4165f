import { createHash } from 'node:crypto';
import type { Settings } from '../../platform/settings.ts';
import { type Html, html } from '../../platform/text/html.ts';
import { STATUSES } from '../../wire/problems.ts';
import { type Reply, type Writer, written } from './replies.ts';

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

export const alert = (message: string | undefined): Html => html`<p role="alert">${message}</p>`;

export function page({ SITE_NAME }: Settings, title: string, content: Html, status = 200): Writer {
  const markup = html`<!doctype html>
<html lang="en">
<head><meta charset="utf-8"><meta name="viewport" content="width=device-width"><meta name="robots" content="noindex">
<title>${title} | ${SITE_NAME}</title><style>${STYLE}</style></head>
<body><h1>${title}</h1>${content}</body>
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

/** A person reads the answer, so whatever goes wrong is told in a page too. */
export function pageReply(title: string): Reply<Writer> {
  return {
    ...written('text/html', [200, 400]),
    failure: ({ code, message, details }, settings) =>
      page(settings, title, alert(details?.token?.[0] ?? message), STATUSES[code]),
  };
}
