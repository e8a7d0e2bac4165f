import { pipeline } from 'node:stream/promises';
import { clientUrl, type Settings } from '../../platform/settings.ts';
import { type Html, html } from '../../platform/text/html.ts';
import { type Part, pagesOf, SECTIONS } from '../../projections/blogs/sitemap-queries.ts';
import type { Platform } from '../../services.ts';
import { type Writer, written } from '../http/replies.ts';
import { type Route, route } from '../http/route.ts';
import { HOME, nameOf, partName, planParts } from './sitemap-parts.ts';

/** What the protocol allows in one file. */
export const SITEMAP_LIMITS = { urls: 50_000, bytes: 50_000_000 };
type Limits = typeof SITEMAP_LIMITS;

/** A slug of four-byte letters, percent-encoded, with its markup and a share of the file's own. */
const LONGEST_ENTRY_BESIDE_SITE = 950;

/** XML escapes the same five characters as HTML. */
const xml = html;

const XML_TYPE = 'application/xml';
const TEXT_TYPE = 'text/plain';

const addressOf = (settings: Settings, path: string): string => new URL(clientUrl(settings) + path).href;

function mostPages(settings: Settings, { urls, bytes }: Limits): number {
  const longestEntry = String(xml`${addressOf(settings, '/')}`).length + LONGEST_ENTRY_BESIDE_SITE;
  return Math.min(urls, Math.floor(bytes / longestEntry));
}

async function* xmlFile(root: string, entries: Iterable<Html> | AsyncIterable<Html>): AsyncGenerator<string> {
  yield `<?xml version="1.0" encoding="UTF-8"?>\n<${root} xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">\n`;
  for await (const entry of entries) yield String(entry);
  yield `</${root}>\n`;
}

async function indexEntries(platform: Platform, most: number): Promise<Html[]> {
  const parts = await Promise.all(SECTIONS.map((section) => planParts(platform, section, most)));
  // The parts stay in the site's top folder, since a sitemap covers only what is under its own.
  return [HOME, ...parts.flat().map(nameOf)]
    .map((name) => addressOf(platform.settings, `/sitemap.xml?part=${name}`))
    .map((address) => xml`<sitemap><loc>${address}</loc></sitemap>\n`);
}

async function* partEntries(
  { db, settings }: Platform,
  part: Part | typeof HOME,
  most: number,
): AsyncGenerator<Html> {
  if (part === HOME) return yield xml`<url><loc>${addressOf(settings, '/')}</loc></url>\n`;
  const folder = addressOf(settings, `/${part.section}/`);
  for await (const pages of pagesOf(db, part, most)) {
    yield xml`${pages.map(
      ({ name, changedAt }) =>
        xml`<url><loc>${folder}${encodeURIComponent(name)}</loc><lastmod>${changedAt}</lastmod></url>\n`,
    )}`;
  }
}

function sending(contentType: string, text: Iterable<string> | AsyncIterable<string>): Writer {
  return async (response) => {
    response.setHeader('Content-Type', `${contentType}; charset=utf-8`);
    await pipeline(text, response).catch((error: NodeJS.ErrnoException) => {
      // A crawler may hang up whenever it likes.
      if (error.code !== 'ERR_STREAM_PREMATURE_CLOSE') throw error;
    });
  };
}

/** A crawler that runs the client's scripts needs the calls that fetch a post or a blog. */
const NO_ROBOTS = 'User-agent: *\nDisallow: /\n';

const robotsFile = (settings: Settings): string => `User-agent: *
Allow: /api/Post/
Allow: /api/Blog
Disallow: /api/

Sitemap: ${addressOf(settings, '/sitemap.xml')}
`;

export const sitemapRoutes = (limits: Limits = SITEMAP_LIMITS): Route[] => [
  route('GET /api/Sitemap', {
    summary: 'The index of the sitemap, or one of its parts',
    description: 'Lists only what can be read without a token.',
    access: 'optional',
    aliases: ['GET /sitemap.xml', 'GET /api/Sitemap/sitemap.xml'],
    query: { part: partName.optional().meta({ description: 'As the index gives it.' }) },
    reply: written(XML_TYPE),
    async handle({ platform, query: { part } }) {
      const most = mostPages(platform.settings, limits);
      if (part) return sending(XML_TYPE, xmlFile('urlset', partEntries(platform, part, most)));
      return sending(XML_TYPE, xmlFile('sitemapindex', await indexEntries(platform, most)));
    },
  }),

  route('GET /api/Sitemap/robots.txt', {
    summary: 'The rules for crawlers',
    access: 'public',
    aliases: ['GET /robots.txt'],
    reply: written(TEXT_TYPE),
    handle: ({ platform }) =>
      sending(TEXT_TYPE, [platform.settings.MEMBERS_ONLY ? NO_ROBOTS : robotsFile(platform.settings)]),
  }),
];
