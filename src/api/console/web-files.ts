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

// With trusted types required and none allowed, the browser refuses to read any string as HTML.
const POLICY = [
  "default-src 'none'",
  ...['script', 'style', 'img', 'media', 'connect'].map((kind) => `${kind}-src 'self'`),
  ...['base-uri', 'form-action', 'frame-ancestors', 'trusted-types'].map(
    (directive) => `${directive} 'none'`,
  ),
  "require-trusted-types-for 'script'",
].join('; ');

/** A file that `web/build.js` has made for one of the apps. No name can reach any other. */
export async function serveWebFile(app: string, name: string): Promise<Writer> {
  const folder = new URL(`${app}/`, BUILT);
  const type = (await readdir(folder)).includes(name) ? TYPES[extname(name)] : undefined;
  const headers = { 'Content-Type': found(type, 'Route'), 'Content-Security-Policy': POLICY };
  const content = await readFile(new URL(name, folder));
  return (response) => void response.writeHead(200, headers).end(content);
}
