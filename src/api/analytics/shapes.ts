import { z } from 'zod';
import type { TopPostRow } from '../../projections/analytics/engagement-queries.ts';
import { PERIODS } from '../../projections/analytics/period-queries.ts';
import type { ViewContext } from '../../wire/context.ts';
import { choice } from '../../wire/fields.ts';
import { Post, presentPost } from '../../wire/posts.ts';

export const period = choice(PERIODS)
  .default('week')
  .meta({ description: 'The last 1, 7, 30 or 365 days in UTC, today included.' });

export const spanFields = { period: z.enum(PERIODS), from: z.iso.date(), to: z.iso.date() };

export function countsOf<Name extends string>(names: readonly Name[]): z.ZodObject<Record<Name, z.ZodInt>> {
  return z.object(Object.fromEntries(names.map((name) => [name, z.int()])) as Record<Name, z.ZodInt>);
}

export const dayField = { date: z.iso.date().meta({ description: 'No day of the period is left out.' }) };

export function sumsOf<Name extends string>(
  names: readonly Name[],
  days: readonly Record<NoInfer<Name>, number>[],
): Record<Name, number> {
  const sums = names.map((name) => [name, days.reduce((sum, day) => sum + day[name], 0)]);
  return Object.fromEntries(sums);
}

export const TopPost = Post.extend({
  engagement: z.int().meta({ description: 'Its reactions, comments and shares together.' }),
}).meta({ id: 'TopPost' });

export function presentTopPost(context: ViewContext, post: TopPostRow): z.output<typeof TopPost> {
  return { ...presentPost(context, post), engagement: post.engagement };
}
