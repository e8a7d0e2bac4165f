import { z } from 'zod';
import { listRecommendedEvents } from '../../projections/events/queries.ts';
import { listSuggestions } from '../../projections/friendships/suggestion-queries.ts';
import { listRecommendedGroups } from '../../projections/groups/queries.ts';
import { listRecommendations } from '../../projections/search/recommendation-queries.ts';
import { presentEach } from '../../wire/context.ts';
import { CalendarEvent, presentEvent } from '../../wire/events.ts';
import { Group, presentGroup } from '../../wire/groups.ts';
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

  route('GET /api/recommendations/groups', {
    summary: 'Groups the caller may like',
    description: 'Public ones that most of their friends are in come first, then the largest.',
    access: 'User',
    reply: list(Group.extend({ friendsCount: z.int() }).meta({ id: 'RecommendedGroup' }), BY_RELEVANCE),
    handle: (call) =>
      presentEach(
        call,
        (context, group) => ({ ...presentGroup(context, group), friendsCount: group.friends_count }),
        listRecommendedGroups(call.view, { ...call.paging, sortOrder: 'desc' }),
      ),
  }),

  route('GET /api/recommendations/events', {
    summary: 'Coming events that the caller has not answered',
    description: 'Those that most of their friends go to come first, then the fullest.',
    access: 'User',
    reply: list(
      CalendarEvent.extend({ friendsCount: z.int() }).meta({ id: 'RecommendedEvent' }),
      BY_RELEVANCE,
    ),
    handle: (call) =>
      presentEach(
        call,
        (context, event) => ({ ...presentEvent(context, event), friendsCount: event.friends_count }),
        listRecommendedEvents(call.view, { ...call.paging, sortOrder: 'desc' }),
      ),
  }),

  route('GET /api/recommendations/friends', {
    summary: 'People the caller may know',
    access: 'User',
    reply: list(FriendSuggestion, BY_RELEVANCE),
    handle: (call) => presentEach(call, presentSuggestion, listSuggestions(call.view, call.paging)),
  }),
];
