import { z } from 'zod';
import { listSuggestions } from '../../projections/friendships/suggestion-queries.ts';
import { listRecommendations } from '../../projections/search/recommendation-queries.ts';
import { presentEach } from '../../wire/context.ts';
import { Post, presentPost } from '../../wire/posts.ts';
import { list } from '../http/lists.ts';
import { type Route, route } from '../http/route.ts';
import { BY_RELEVANCE, FriendSuggestion, presentSuggestion, reasonFields } from './shapes.ts';

const RecommendedPost = Post.extend({ recommendationScore: z.number(), ...reasonFields }).meta({
  id: 'RecommendedPost',
});

export const recommendationRoutes: Route[] = [
  route('GET /api/recommendations/content', {
    summary: 'Posts the caller may like',
    description: 'From outside their home feed, and not yet viewed, reacted to or saved.',
    access: 'User',
    reply: list(RecommendedPost, BY_RELEVANCE),
    handle: (call) =>
      presentEach(
        call,
        (context, { post, score, ...reason }) => ({
          ...presentPost(context, post),
          recommendationScore: score,
          ...reason,
        }),
        listRecommendations(call.view, call.paging),
      ),
  }),

  route('GET /api/recommendations/friends', {
    summary: 'People the caller may know',
    access: 'User',
    reply: list(FriendSuggestion, BY_RELEVANCE),
    handle: (call) => presentEach(call, presentSuggestion, listSuggestions(call.view, call.paging)),
  }),
];
