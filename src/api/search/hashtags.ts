import { z } from 'zod';
import { found } from '../../domain/refusal.ts';
import { DAY, HOUR } from '../../platform/clock.ts';
import { newcomerRule } from '../../projections/moderation/newcomer-queries.ts';
import { findTag, findTags, listTaggedPosts, listTrends } from '../../projections/search/tag-queries.ts';
import { presentEach } from '../../wire/context.ts';
import { choice, label, timestamp } from '../../wire/fields.ts';
import { Post, presentPost } from '../../wire/posts.ts';
import { list } from '../http/lists.ts';
import { ok } from '../http/replies.ts';
import { type Route, route } from '../http/route.ts';
import { BY_RELEVANCE, Hashtag, q } from './shapes.ts';

const PERIODS_MS = { hour: HOUR, day: DAY, week: 7 * DAY, month: 30 * DAY } as const;

const params = { tag: label(201).meta({ description: 'In any case, with or without its `#`.' }) };

const HashtagDetails = Hashtag.extend({ authorsCount: z.int(), lastUsedAt: timestamp }).meta({
  id: 'HashtagDetails',
});

const TrendingHashtag = Hashtag.extend({
  authorsCount: z.int(),
  previousAuthorsCount: z.int(),
  growth: z.int(),
}).meta({ id: 'TrendingHashtag' });

export const hashtagRoutes: Route[] = [
  route('GET /api/Hashtags/search', {
    summary: 'Hashtags that begin with some text',
    description: 'Posts are counted among the newest 1,000 that have any such tag.',
    aliases: ['GET /api/Search/hashtags'],
    access: 'User',
    query: { q },
    reply: list(Hashtag, BY_RELEVANCE),
    handle: ({ view, query, paging }) => findTags(view, query.q, paging),
  }),

  route('GET /api/Hashtags/trending', {
    summary: 'Trending hashtags',
    description:
      'By how many more members used each in public posts in the last period than in the one before.',
    access: 'User',
    query: { period: choice(['hour', 'day', 'week', 'month']).default('day') },
    reply: list(TrendingHashtag, { sortBy: ['growth'] }),
    handle: ({ view, query, paging, platform }) =>
      listTrends(view, PERIODS_MS[query.period], newcomerRule(platform.settings, view.now), paging),
  }),

  route('GET /api/Hashtags/{tag}', {
    summary: 'A hashtag',
    description: 'Counted among its newest 1,000 posts. It exists for those who may see one of them.',
    access: 'User',
    params,
    reply: ok(HashtagDetails),
    handle: async ({ view, params }) => found(await findTag(view, params.tag), 'Hashtag'),
  }),

  route('GET /api/Hashtags/{tag}/posts', {
    summary: "A hashtag's posts",
    description: 'The total stops counting at 1,000; the list goes on.',
    access: 'User',
    params,
    reply: list(Post, { cursors: true }),
    handle: (call) =>
      presentEach(call, presentPost, listTaggedPosts(call.view, call.params.tag, call.paging)),
  }),
];
