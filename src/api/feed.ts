import { z } from 'zod';
import { REACTIONS } from '../domain/posts/reaction.ts';
import { readFeed } from '../projections/feed/queries.ts';
import type { Slice } from '../projections/paging.ts';
import { loadPreviews, type Previews } from '../projections/posts/preview-queries.ts';
import { listRecommendations } from '../projections/search/recommendation-queries.ts';
import { presentUser, UserSummary } from '../wire/accounts.ts';
import { Comment, presentComment } from '../wire/comments.ts';
import type { ViewContext } from '../wire/context.ts';
import { callerId, choice, flag } from '../wire/fields.ts';
import { Post, presentPost } from '../wire/posts.ts';
import { presentScore, ScoreDetails } from '../wire/ranking.ts';
import { list } from './http/lists.ts';
import { type Route, route } from './http/route.ts';

const FeedPost = Post.extend({
  recommendationScore: z.number().optional(),
  scoreDetails: ScoreDetails.optional(),
  topComments: z.array(Comment).optional(),
  topReactors: z.array(UserSummary.extend({ type: z.enum(REACTIONS) })).optional(),
  isSuggested: z.boolean().optional().meta({ description: 'It is from outside the feed.' }),
}).meta({ id: 'FeedPost' });

function presentPreviews(
  context: ViewContext,
  { comments, reactors }: Previews,
  postId: string,
): Pick<z.output<typeof FeedPost>, 'topComments' | 'topReactors'> {
  const isOfPost = (row: { postId: string }): boolean => row.postId === postId;
  return {
    topComments: comments.filter(isOfPost).map((comment) => presentComment(context, comment)),
    topReactors: reactors
      .filter(isOfPost)
      .map(({ member, reaction }) => ({ ...presentUser(context, member), type: reaction })),
  };
}

const isAllOfIt = ({ offset, hasMore }: Slice<unknown>): boolean => offset === 0 && !hasMore;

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
      includePreviews: flag.default(false).meta({ description: 'Adds `topComments` and `topReactors`.' }),
      includeSuggestions: flag
        .default(false)
        .meta({ description: 'Fills a feed that is shorter than one page with recommended posts.' }),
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
      const room = query.includeSuggestions && isAllOfIt(feed) ? paging.limit - feed.items.length : 0;
      const suggested = room > 0 ? (await listRecommendations(view, { offset: 0, limit: room })).items : [];
      const entries = [
        ...feed.items.map((entry) => ({
          post: entry.item,
          more: query.includeScoreDetails && presentScore(entry),
        })),
        ...suggested.map(({ post }) => ({ post, more: { isSuggested: true } })),
      ];
      const posts = entries.map(({ post }) => post);
      const previews = query.includePreviews && (await loadPreviews(view, posts));
      return {
        ...feed,
        total: feed.total + suggested.length,
        items: entries.map(({ post, more }) =>
          Object.assign(presentPost(call, post), more, previews && presentPreviews(call, previews, post.id)),
        ),
      };
    },
  }),
];
