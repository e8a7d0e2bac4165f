import { z } from 'zod';
import { notFound } from '../../domain/refusal.ts';
import { generous } from '../../operations/admission.ts';
import { clientUrl, publicUrl, type Settings } from '../../platform/settings.ts';
import { type Writer, written } from '../http/replies.ts';
import { type Route, route } from '../http/route.ts';
import { serveWebFile } from './files.ts';

/** The first segment of each address in `web/app/screens.ts`. */
export const APP_SECTIONS = [
  'blogs',
  'chat',
  'events',
  'forgot-password',
  'friends',
  'groups',
  'hashtags',
  'notifications',
  'posts',
  'profile',
  'saved',
  'search',
  'settings',
  'sign-in',
  'sign-up',
  'stories',
  'tickets',
];

const common = { access: 'public', isWebApp: true, rateLimit: generous('app') } as const;

function serveApp(settings: Settings, file: string): Promise<Writer> {
  if (clientUrl(settings) !== publicUrl(settings)) throw notFound('Route');
  return serveWebFile('app', file);
}

const page = (path: `/${string}`): Route =>
  route(`GET ${path}`, {
    ...common,
    summary: "A screen of the members' app",
    params: path.endsWith('{name}') ? { name: z.string() } : undefined,
    reply: written('text/html', [200, 304]),
    handle: ({ platform }) => serveApp(platform.settings, 'index.html'),
  });

export const appRoutes: Route[] = [
  page('/'),
  ...APP_SECTIONS.flatMap((section) => [page(`/${section}`), page(`/${section}/{name}`)]),
  route('GET /app/{file}', {
    ...common,
    summary: "A file of the members' app",
    params: { file: z.string() },
    reply: written('*/*', [200, 304]),
    handle: ({ params, platform }) => serveApp(platform.settings, params.file.toLowerCase()),
  }),
];
