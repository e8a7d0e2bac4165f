import type { Route } from '../http/route.ts';
import { readingRoutes, writingRoutes } from './blogs.ts';
import { blogCommentRoutes } from './comments.ts';
import { sitemapRoutes } from './sitemap.ts';

export const blogRoutes: Route[] = [
  ...writingRoutes,
  ...readingRoutes,
  ...blogCommentRoutes,
  ...sitemapRoutes(),
];
