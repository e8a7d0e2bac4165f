import { z } from 'zod';
import { explain, type Ranked } from '../domain/feed/ranking.ts';

export const ScoreDetails = z
  .object({
    recencyScore: z.number(),
    interactionScore: z.number(),
    relationshipScore: z.number(),
    popularityScore: z.number(),
  })
  .meta({ id: 'ScoreDetails' });

export function presentScore({ score, signals }: Ranked<unknown>): {
  recommendationScore: number;
  scoreDetails: z.output<typeof ScoreDetails>;
} {
  return { recommendationScore: score, scoreDetails: explain(signals) };
}
