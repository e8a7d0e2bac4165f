import { readdirSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { extname } from 'node:path';
import { z } from 'zod';
import { found } from '../../domain/refusal.ts';
import { generous } from '../http/admission.ts';
import { type Writer, written } from '../http/replies.ts';
import { type Route, route } from '../http/route.ts';

const FOLDER = new URL('../../../console/', import.meta.url);

const TYPES: Readonly<Record<string, string>> = {
  '.html': 'text/html; charset=utf-8',
  '.css': 'text/css; charset=utf-8',
  '.js': 'text/javascript; charset=utf-8',
  '.svg': 'image/svg+xml',
};

/** Only these are served, so no address can name another file. */
const FILES = new Map(readdirSync(FOLDER).map((name) => [name, TYPES[extname(name)]]));

// With trusted types required and none allowed, the browser refuses to read any string as HTML.
const POLICY = [
  "default-src 'none'",
  ...['script', 'style', 'img', 'media', 'connect'].map((kind) => `${kind}-src 'self'`),
  ...['base-uri', 'form-action', 'frame-ancestors', 'trusted-types'].map(
    (directive) => `${directive} 'none'`,
  ),
  "require-trusted-types-for 'script'",
].join('; ');

async function serveFile(name: string): Promise<Writer> {
  const headers = { 'Content-Type': found(FILES.get(name), 'Route'), 'Content-Security-Policy': POLICY };
  const content = await readFile(new URL(name, FOLDER));
  return (response) => void response.writeHead(200, headers).end(content);
}

const common = { access: 'public', rateLimit: generous('console') } as const;

export const consoleRoutes: Route[] = [
  route('GET /admin', {
    ...common,
    summary: 'The console',
    reply: written('text/html'),
    handle: () => serveFile('index.html'),
  }),
  route('GET /admin/{file}', {
    ...common,
    summary: "The console's files",
    params: { file: z.string() },
    reply: written('*/*'),
    handle: ({ params }) => serveFile(params.file.toLowerCase()),
  }),
];
