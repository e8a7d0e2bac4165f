import { createHash } from 'node:crypto';
import { readdir, readFile } from 'node:fs/promises';
import { extname } from 'node:path';
import { found } from '../../domain/refusal.ts';
import type { Writer } from '../http/replies.ts';

const BUILT = new URL('dist/web/', import.meta.resolve('kith/package.json'));

const TYPES: Readonly<Record<string, string>> = {
  '.html': 'text/html; charset=utf-8',
  '.css': 'text/css; charset=utf-8',
  '.js': 'text/javascript; charset=utf-8',
  '.svg': 'image/svg+xml',
};

/** The browser reads no string as HTML or as a script's address, except through a policy named here. */
const TRUSTED_TYPES = { app: 'blog push-worker', console: "'none'" };

type App = keyof typeof TRUSTED_TYPES;

const policyOf = (app: App): string =>
  [
    "default-src 'none'",
    ...['script', 'style', 'connect'].map((kind) => `${kind}-src 'self'`),
    ...['img', 'media'].map((kind) => `${kind}-src 'self' blob:`),
    ...['base-uri', 'form-action', 'frame-ancestors'].map((directive) => `${directive} 'none'`),
    `trusted-types ${TRUSTED_TYPES[app]}`,
    "require-trusted-types-for 'script'",
  ].join('; ');

/** A file that `web/build.js` has made for one of the apps. No name can reach any other. */
export async function serveWebFile(app: App, name: string): Promise<Writer> {
  const folder = new URL(`${app}/`, BUILT);
  const type = found((await readdir(folder)).includes(name) ? TYPES[extname(name)] : undefined, 'Route');
  const content = await readFile(new URL(name, folder));
  const headers = {
    'Content-Type': type,
    'Content-Security-Policy': policyOf(app),
    'Cache-Control': 'no-cache',
    ETag: `"${createHash('sha256').update(content).update(policyOf(app)).digest('base64url')}"`,
  };
  return (response) => {
    if (response.req.headers['if-none-match'] === headers.ETag) response.writeHead(304, headers).end();
    else response.writeHead(200, headers).end(content);
  };
}
