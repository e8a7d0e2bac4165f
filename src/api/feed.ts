import { z } from 'zod';
import { readFeed } from '../projections/feed/queries.ts';
import { mapSlice } from '../projections/paging.ts';
import { callerId, choice, flag } from '../wire/fields.ts';
import { Post, presentPost } from '../wire/posts.ts';
import { presentScore, ScoreDetails } from '../wire/ranking.ts';
import { list } from './http/lists.ts';
import { type Route, route } from './http/route.ts';

const FeedPost = Post.extend({
  recommendationScore: z.number().optional(),
  scoreDetails: ScoreDetails.optional(),
}).meta({
  id: 'FeedPost',
});

export const feedRoutes: Route[] = [
  route('GET /api/Post/feed/home', {
    summary: 'The home feed',
    description:
      'Posts by the caller, their friends and those they follow. The first page fixes the order for 30 minutes, ' +
      'so that later pages neither repeat nor skip. The total stops counting at 200; the feed goes on.',
    access: 'User',
    query: {
      userId: callerId,
      includeScoreDetails: flag.default(false),
      sort: choice(['ranked', 'recent']).default('ranked'),
    },
    reply: list(FeedPost, { offset: 'offset', cursors: true }),
    async handle(call) {
      const { view, platform, caller, query, paging } = call;
      const feed = await readFeed(view, platform.cache, {
        sessionId: caller.sessionId,
        sort: query.sort,
        paging,
      });
      return mapSlice(feed, (entry) =>
        Object.assign(presentPost(call, entry.item), query.includeScoreDetails && presentScore(entry)),
      );
    },
  }),
];
