import { z } from 'zod';
import { REACTIONS } from '../domain/posts/reaction.ts';
import type { Reacted } from '../projections/posts/reaction-queries.ts';

export const ReactionCounts = z
  .object({
    like: z.int(),
    love: z.int(),
    haha: z.int(),
    wow: z.int(),
    sad: z.int(),
    angry: z.int(),
    total: z.int(),
  })
  .meta({ id: 'ReactionCounts' });

export const UserReaction = z.enum(REACTIONS).nullable();

export function presentCounts({ reactionCounts }: Reacted): z.output<typeof ReactionCounts> {
  const [like = 0, love = 0, haha = 0, wow = 0, sad = 0, angry = 0] = reactionCounts;
  return { like, love, haha, wow, sad, angry, total: like + love + haha + wow + sad + angry };
}
