import { z } from 'zod';
import { generous } from '../../operations/admission.ts';
import { written } from '../http/replies.ts';
import { type Route, route } from '../http/route.ts';
import { serveWebFile } from './files.ts';

const common = { access: 'public', isWebApp: true, rateLimit: generous('console') } as const;

export const consoleRoutes: Route[] = [
  route('GET /admin', {
    ...common,
    summary: 'The console',
    reply: written('text/html', [200, 304]),
    handle: () => serveWebFile('console', 'index.html'),
  }),
  route('GET /admin/{file}', {
    ...common,
    summary: "One of the console's sections or files",
    params: { file: z.string() },
    reply: written('*/*', [200, 304]),
    handle: ({ params: { file } }) =>
      serveWebFile('console', file.includes('.') ? file.toLowerCase() : 'index.html'),
  }),
  route('GET /admin/contact/{id}', {
    ...common,
    summary: 'Where the notification of a contact message leads',
    reply: written('text/plain', [302]),
    handle:
      ({ params }) =>
      (response) =>
        void response.writeHead(302, { Location: `/admin/contact?id=${params.id}` }).end(),
  }),
];
