import { readFile } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { z } from 'zod';
import { found } from '../../domain/refusal.ts';
import { generous } from '../../operations/admission.ts';
import { memoize } from '../../platform/memoize.ts';
import type { Settings } from '../../platform/settings.ts';
import { type Writer, written } from '../http/replies.ts';
import { type Route, route } from '../http/route.ts';
import { withExamples } from './examples.ts';
import { START } from './script.ts';

const PAGE = `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<title>Kith API</title>
<link rel="icon" href="/swagger/favicon-32x32.png">
<link rel="stylesheet" href="/swagger/swagger-ui.css">
<div id="explorer"></div>
<script src="/swagger/swagger-ui-bundle.js"></script>
<script src="/swagger/start.js"></script>
</html>`;

const POLICY =
  "default-src 'self'; img-src 'self' data:; style-src 'self' 'unsafe-inline'; frame-ancestors 'none'";

const packaged = (name: string): Promise<Buffer> =>
  readFile(createRequire(import.meta.url).resolve(`swagger-ui-dist/${name}`));

const FILES = new Map<string, [type: string, read: (name: string) => string | Promise<Buffer>]>([
  ['index.html', ['text/html; charset=utf-8', () => PAGE]],
  ['start.js', ['text/javascript', () => START]],
  ['swagger-ui-bundle.js', ['text/javascript; charset=utf-8', packaged]],
  ['swagger-ui.css', ['text/css', packaged]],
  ['favicon-32x32.png', ['image/png', packaged]],
]);

function serving(type: string, content: string | Buffer): Writer {
  const headers = { 'Content-Type': type, 'Content-Security-Policy': POLICY, 'Cache-Control': 'max-age=300' };
  return (response) => void response.writeHead(200, headers).end(content);
}

async function serveFile(name: string): Promise<Writer> {
  const [type, read] = found(FILES.get(name.toLowerCase()), 'Route');
  return serving(type, await read(name.toLowerCase()));
}

export function explorerRoutes(describe: (settings: Settings) => object): Route[] {
  const common = { access: 'public', rateLimit: generous('explorer') } as const;
  const documentFor = memoize((settings: Settings) => JSON.stringify(withExamples(describe(settings))));
  return [
    route('GET /swagger', {
      ...common,
      summary: 'The explorer',
      reply: written('text/html'),
      handle: () => serveFile('index.html'),
    }),
    route('GET /swagger/{file}', {
      ...common,
      summary: "The explorer's files",
      params: { file: z.string() },
      reply: written('*/*'),
      handle: ({ params }) => serveFile(params.file),
    }),
    route('GET /swagger/v1/swagger.json', {
      ...common,
      summary: 'The OpenAPI document',
      reply: written('application/json'),
      handle: ({ platform }) => serving('application/json', documentFor(platform.settings)),
    }),
  ];
}
