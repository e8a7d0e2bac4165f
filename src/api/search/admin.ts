import { z } from 'zod';
import { searchIndexProgress, startSearchRebuild } from '../../operations/search.ts';
import { measureIndex } from '../../projections/search/queries.ts';
import { done, ok } from '../http/replies.ts';
import { type Route, route } from '../http/route.ts';

const SearchIndex = z
  .object({
    state: z.enum(['current', 'behind', 'halted', 'missing']),
    lag: z.object({ events: z.int(), seconds: z.int() }),
    eventsApplied: z.int(),
    isRebuilding: z.boolean(),
    size: z
      .object({ posts: z.int(), blogs: z.int(), users: z.int(), hashtagUses: z.int(), bytes: z.int() })
      .nullable()
      .meta({ description: 'Null while the index is missing.' }),
  })
  .meta({ id: 'SearchIndex' });

export const searchAdminRoutes: Route[] = [
  route('GET /api/admin/elasticsearch', {
    summary: 'The state of the search index',
    description: 'The index is in Postgres. No Elasticsearch is involved.',
    aliases: ['GET /api/admin/elasticsearch/status'],
    access: 'Admin',
    reply: ok(SearchIndex),
    async handle({ command, view }) {
      const progress = await searchIndexProgress(command.services);
      return { ...progress, size: progress.state === 'missing' ? null : await measureIndex(view.db.adHoc) };
    },
  }),

  route('POST /api/admin/elasticsearch/reindex', {
    summary: 'Rebuild the search index from the log',
    description: 'The old index serves until the new one is ready. Answers 409 beside another rebuild.',
    access: 'Admin',
    reply: done('The search index is being rebuilt.'),
    handle: ({ command }) => startSearchRebuild(command.services),
  }),
];
