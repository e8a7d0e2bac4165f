import { z } from 'zod';
import { AUDIENCES } from '../../domain/posts/post.ts';
import type { Database } from '../../platform/postgres/database.ts';
import { ENGAGEMENTS, topPosts } from '../../projections/analytics/engagement-queries.ts';
import { type Span, spanOf } from '../../projections/analytics/period-queries.ts';
import {
  ACTIVITIES,
  activityByDay,
  countActiveUsers,
  countPosts,
  countStanding,
  POST_KINDS,
  STANDING,
} from '../../projections/analytics/site-queries.ts';
import { ok } from '../http/replies.ts';
import { type Route, route } from '../http/route.ts';
import { countsOf, dayField, period, presentTopPost, spanFields, sumsOf, TopPost } from './shapes.ts';

const TOP_TEN = { offset: 0, limit: 10, sortOrder: 'desc' } as const;

const Activity = countsOf([...ACTIVITIES, 'activeUsers']);
const Report = z.object({ ...spanFields, totals: Activity, series: z.array(Activity.extend(dayField)) });
const Engagement = countsOf(ENGAGEMENTS);

async function reportOn(db: Database, span: Span): Promise<Omit<z.output<typeof Report>, 'period'>> {
  const [series, activeUsers] = await Promise.all([activityByDay(db, span), countActiveUsers(db, span)]);
  return { ...span, totals: { ...sumsOf(ACTIVITIES, series), activeUsers }, series };
}

export const dashboardRoutes: Route[] = [
  route('GET /api/admin/dashboard/overview', {
    summary: 'What the site holds now, and what was done in a period',
    access: 'Admin',
    query: { period },
    reply: ok(Report.extend({ current: countsOf(STANDING) })),
    async handle({ view: { db, now }, query }) {
      const [report, current] = await Promise.all([
        reportOn(db, spanOf(query.period, now)),
        countStanding(db),
      ]);
      return { period: query.period, ...report, current };
    },
  }),

  route('GET /api/admin/dashboard/posts', {
    summary: "The site's posts, and the response to them in a period",
    description: 'The counts cover every post. `topPosts` holds only those that the caller may see.',
    access: 'Admin',
    query: { period },
    reply: ok(
      z.object({
        ...spanFields,
        current: countsOf(POST_KINDS).extend({ byVisibility: countsOf(AUDIENCES) }),
        totals: Engagement,
        series: z.array(Engagement.extend(dayField)),
        topPosts: z.array(TopPost),
      }),
    ),
    async handle(call) {
      const { db, now } = call.view;
      const span = spanOf(call.query.period, now);
      const [current, days, best] = await Promise.all([
        countPosts(db),
        activityByDay(db, span),
        topPosts(call.view, span, TOP_TEN),
      ]);
      const series = days.map((day) => ({ date: day.date, ...sumsOf(ENGAGEMENTS, [day]) }));
      return {
        period: call.query.period,
        ...span,
        current,
        totals: sumsOf(ENGAGEMENTS, days),
        series,
        topPosts: best.items.map((post) => presentTopPost(call, post)),
      };
    },
  }),

  route('GET /api/admin/analytics/overview', {
    summary: 'What was done in a period, beside the period before it',
    access: 'Admin',
    query: { period },
    reply: ok(Report.extend({ previous: Report.omit({ period: true }) })),
    async handle({ view: { db, now }, query }) {
      const [report, previous] = await Promise.all([
        reportOn(db, spanOf(query.period, now)),
        reportOn(db, spanOf(query.period, now, 1)),
      ]);
      return { period: query.period, ...report, previous };
    },
  }),
];
