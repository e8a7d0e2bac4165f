import { z } from 'zod';
import { listEvents } from '../../projections/events/queries.ts';
import { listGroups } from '../../projections/groups/queries.ts';
import { findBlogs, findPeople, findPosts } from '../../projections/search/queries.ts';
import type { SearchPaging } from '../../projections/search/segment-queries.ts';
import { findTags } from '../../projections/search/tag-queries.ts';
import { BlogSummary, presentBlogSummary } from '../../wire/blogs.ts';
import { presentEach } from '../../wire/context.ts';
import { CalendarEvent, presentEvent } from '../../wire/events.ts';
import { wholeNumber } from '../../wire/fields.ts';
import { Group, presentGroup } from '../../wire/groups.ts';
import { Post, presentPost } from '../../wire/posts.ts';
import { list } from '../http/lists.ts';
import { ok } from '../http/replies.ts';
import { type Route, route } from '../http/route.ts';
import { BY_RELEVANCE, FoundUser, Hashtag, presentFoundUser, q } from './shapes.ts';

/** A preview of several kinds shows no totals, so it ranks fewer matches of each. */
const PREVIEW_DEPTH = 100;

const previewQuery = {
  q,
  limit: wholeNumber(1)
    .default(5)
    .meta({ description: `Of each kind. Anything over ${PREVIEW_DEPTH} counts as ${PREVIEW_DEPTH}.` }),
};

const preview = (limit: number): SearchPaging => ({
  offset: 0,
  limit: Math.min(limit, PREVIEW_DEPTH),
  depth: PREVIEW_DEPTH,
});

const NOTHING = { items: [] };
const TOTALS = 'The newest 1,000 matches are ranked and counted.';

export const textSearchRoutes: Route[] = [
  route('GET /api/Search', {
    summary: 'Search everything',
    description: 'The best few of each kind. The route of each kind looks further, and has pages.',
    access: 'User',
    query: previewQuery,
    reply: ok(
      z.object({
        posts: z.array(Post),
        blogs: z.array(BlogSummary),
        users: z.array(FoundUser),
        hashtags: z.array(Hashtag),
        groups: z.array(Group),
        events: z.array(CalendarEvent),
      }),
    ),
    async handle(call) {
      const { view, query } = call;
      const paging = preview(query.limit);
      const [posts, blogs, users, hashtags, groups, events] = await Promise.all([
        presentEach(call, presentPost, findPosts(view, query.q, paging)),
        presentEach(call, presentBlogSummary, findBlogs(view, query.q, paging)),
        presentEach(call, presentFoundUser, findPeople(view, query.q, paging)),
        findTags(view, query.q, paging),
        presentEach(
          call,
          presentGroup,
          listGroups(view, query, { ...paging, sortBy: 'membersCount', sortOrder: 'desc' }),
        ),
        presentEach(
          call,
          presentEvent,
          listEvents(view, query, { ...paging, sortBy: 'startsAt', sortOrder: 'asc' }),
        ),
      ]);
      return {
        posts: posts.items,
        blogs: blogs.items,
        users: users.items,
        hashtags: hashtags.items,
        groups: groups.items,
        events: events.items,
      };
    },
  }),

  route('GET /api/Search/posts', {
    summary: 'Search posts',
    description: TOTALS,
    access: 'User',
    query: { q },
    reply: list(Post, BY_RELEVANCE),
    handle: (call) => presentEach(call, presentPost, findPosts(call.view, call.query.q, call.paging)),
  }),

  route('GET /api/Search/blogs', {
    summary: 'Search published blogs',
    description: TOTALS,
    access: 'User',
    query: { q },
    reply: list(BlogSummary, BY_RELEVANCE),
    handle: (call) => presentEach(call, presentBlogSummary, findBlogs(call.view, call.query.q, call.paging)),
  }),

  route('GET /api/Search/users', {
    summary: 'Search members',
    description: 'By name or username, whole, begun or with a typo. Friends come first.',
    access: 'User',
    query: { q },
    reply: list(FoundUser, BY_RELEVANCE),
    handle: (call) => presentEach(call, presentFoundUser, findPeople(call.view, call.query.q, call.paging)),
  }),

  route('GET /api/Search/groups', {
    summary: 'Search groups, by name and description',
    access: 'User',
    query: { q },
    reply: list(Group, { sortBy: ['membersCount'] }),
    handle: (call) => presentEach(call, presentGroup, listGroups(call.view, call.query, call.paging)),
  }),

  route('GET /api/Search/events', {
    summary: 'Search coming events, by title, location and description',
    access: 'User',
    query: { q },
    reply: list(CalendarEvent, { sortBy: ['startsAt'], sortOrder: 'asc' }),
    handle: (call) => presentEach(call, presentEvent, listEvents(call.view, call.query, call.paging)),
  }),

  route('GET /api/Search/autocomplete', {
    summary: 'Complete a name or a hashtag',
    description: 'Text that begins with `@` gets only members; with `#`, only hashtags.',
    access: 'User',
    query: previewQuery,
    reply: ok(z.object({ users: z.array(FoundUser), hashtags: z.array(Hashtag) })),
    async handle(call) {
      const { view, query } = call;
      const paging = preview(query.limit);
      const [sign] = query.q.normalize('NFKC');
      const [users, hashtags] = await Promise.all([
        sign === '#' ? NOTHING : presentEach(call, presentFoundUser, findPeople(view, query.q, paging)),
        sign === '@' ? NOTHING : findTags(view, query.q, paging),
      ]);
      return { users: users.items, hashtags: hashtags.items };
    },
  }),
];
