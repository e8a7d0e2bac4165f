import { z } from 'zod';
import { mapSlice } from '../../projections/paging.ts';
import { readStoryFeed, readStoryTray } from '../../projections/stories/feed-queries.ts';
import { presentUser, UserSummary } from '../../wire/accounts.ts';
import { encodeCursor } from '../../wire/cursors.ts';
import { callerId, flag } from '../../wire/fields.ts';
import { presentScore, ScoreDetails } from '../../wire/ranking.ts';
import { presentStory, Story } from '../../wire/stories.ts';
import { list } from '../http/lists.ts';
import { envelopeOf, success } from '../http/replies.ts';
import { type Route, route } from '../http/route.ts';

const RankedStory = Story.extend({
  recommendationScore: z.number(),
  scoreDetails: ScoreDetails.optional(),
}).meta({
  id: 'RankedStory',
});

const asList = list(RankedStory, { size: 50, offset: 'skip', cursors: true });

/** Pages as a list does, but has an envelope of its own. */
const rankedStories: typeof asList = {
  ...asList,
  schema: envelopeOf({
    data: z.object({ stories: z.array(RankedStory), totalCount: z.int(), nextCursor: z.string().nullable() }),
  }),
  answer: ({ items, total, next }) =>
    success(200, {
      data: { stories: items, totalCount: total, nextCursor: next ? encodeCursor(next) : null },
    }),
};

const TrayEntry = z
  .object({ author: UserSummary, hasUnseen: z.boolean(), stories: z.array(Story) })
  .meta({ id: 'TrayEntry' });

export const feedRoutes: Route[] = [
  route('GET /api/story/tray', {
    summary: 'Running stories, by author',
    description: 'Authors with something unseen come first. Each has up to 30 stories, oldest first.',
    access: 'User',
    reply: list(TrayEntry, { size: 30 }),
    handle: async (call) =>
      mapSlice(await readStoryTray(call.view, call.paging), ({ author, hasUnseen, stories }) => ({
        author: presentUser(call, author),
        hasUnseen,
        stories: stories.map((story) => presentStory(call, story)),
      })),
  }),

  route('GET /api/story/feed/{userId}/recommended', {
    summary: 'The ranked story feed',
    description:
      'Running stories by the caller, their friends and those they follow, and any that name the caller.',
    access: 'User',
    params: { userId: callerId },
    query: { includeScoreDetails: flag.default(false) },
    reply: rankedStories,
    async handle(call) {
      const { view, platform, caller, query, paging } = call;
      const feed = await readStoryFeed(view, platform.cache, {
        sessionId: caller.sessionId,
        sort: 'ranked',
        paging,
      });
      return mapSlice(feed, (entry) => {
        const { recommendationScore, scoreDetails } = presentScore(entry);
        return {
          ...presentStory(call, entry.item),
          recommendationScore,
          ...(query.includeScoreDetails && { scoreDetails }),
        };
      });
    },
  }),

  route('GET /api/story/feed/{userId}', {
    summary: 'The story feed, newest first',
    deprecated: true,
    access: 'User',
    params: { userId: callerId },
    reply: list(Story, { size: 50, cursors: true }),
    async handle(call) {
      const { view, platform, caller, paging } = call;
      const feed = await readStoryFeed(view, platform.cache, {
        sessionId: caller.sessionId,
        sort: 'recent',
        paging,
      });
      return mapSlice(feed, ({ item }) => presentStory(call, item));
    },
  }),
];
