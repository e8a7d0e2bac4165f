import { z } from 'zod';
import {
  CHART_LENGTH,
  ENGAGEMENTS,
  ownEngagement,
  topPosts,
} from '../../projections/analytics/engagement-queries.ts';
import { spanOf } from '../../projections/analytics/period-queries.ts';
import { presentEach } from '../../wire/context.ts';
import { list } from '../http/lists.ts';
import { ok } from '../http/replies.ts';
import { type Route, route } from '../http/route.ts';
import { countsOf, dayField, period, presentTopPost, spanFields, sumsOf, TopPost } from './shapes.ts';

const Engagement = countsOf(ENGAGEMENTS);

export const engagementRoutes: Route[] = [
  route('GET /api/analytics/posts/top', {
    summary: 'The posts of a period that drew the most response',
    description: `The best ${CHART_LENGTH} of those that the caller may see.`,
    access: 'User',
    query: { period },
    reply: list(TopPost, { size: 10, sortBy: ['engagement'] }),
    handle: (call) =>
      presentEach(
        call,
        presentTopPost,
        topPosts(call.view, spanOf(call.query.period, call.view.now), call.paging),
      ),
  }),

  route('GET /api/analytics/engagement/trends', {
    summary: "The response to the caller's own posts, day by day",
    access: 'User',
    query: { period },
    reply: ok(z.object({ ...spanFields, totals: Engagement, series: z.array(Engagement.extend(dayField)) })),
    async handle({ view, query }) {
      const span = spanOf(query.period, view.now);
      const series = await ownEngagement(view, span);
      return { period: query.period, ...span, totals: sumsOf(ENGAGEMENTS, series), series };
    },
  }),
];
