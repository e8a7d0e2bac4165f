import { createHash } from 'node:crypto';
import { clientUrl, type Settings } from '../../platform/settings.ts';
import { type Html, html } from '../../platform/text/html.ts';
import { STATUSES } from '../../wire/problems.ts';
import { type Reply, type Writer, written } from './replies.ts';

// The pages that mailed links open. Mail scanners open links too, so only a page's form changes anything.

const STYLE = html`:root{color-scheme:light dark;--page:#f5f4f0;--card:#fff;--accent:#0f766e}
@media(prefers-color-scheme:dark){:root{--page:#111615;--card:#1a211f;--accent:#4fd1c0}}
body{font:16px/1.5 system-ui,sans-serif;max-width:26em;margin:15vh auto;padding:0 1em;background:var(--page)}
main{padding:1.75em;border-radius:1em;background:var(--card)}
h1{margin-top:0;font-size:1.4em;line-height:1.2}a{color:var(--accent)}
input,button{display:block;box-sizing:border-box;margin:.3em 0 1.2em;padding:.5em 1em;font:inherit}
input{width:100%;border:1px solid gray;border-radius:.5em;background:none}
button{border:0;border-radius:1.25em;background:var(--accent);color:var(--card);font-weight:600}`;

const POLICY = [
  "default-src 'none'",
  `style-src 'sha256-${createHash('sha256').update(String(STYLE)).digest('base64')}'`,
  "form-action 'self'",
  "base-uri 'none'",
  "frame-ancestors 'none'",
].join('; ');

export const alert = (message: string | undefined): Html => html`<p role="alert">${message}</p>`;

export function page(settings: Settings, title: string, content: Html, status = 200): Writer {
  const { SITE_NAME } = settings;
  const markup = html`<!doctype html>
<html lang="en">
<head><meta charset="utf-8"><meta name="viewport" content="width=device-width"><meta name="robots" content="noindex">
<title>${title} | ${SITE_NAME}</title><style>${STYLE}</style></head>
<body><main><h1>${title}</h1>${content}<a href="${clientUrl(settings)}">Go to ${SITE_NAME}</a></main></body>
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
