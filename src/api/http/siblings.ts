import type { z } from 'zod';
import type { Answer, Reply } from './replies.ts';

/** Adds fields to a reply's envelope, next to `data`. */
export function beside<Main, Siblings extends z.ZodObject>(
  reply: Reply<Main>,
  siblings: Siblings,
): Reply<{ main: Main; siblings: z.output<Siblings> }> {
  return {
    ...reply,
    schema: (reply.schema as z.ZodObject).extend(siblings.shape),
    answer(result, paging): Answer {
      const { status, body } = reply.answer(result.main, paging) as Answer;
      return { status, body: JSON.stringify({ ...JSON.parse(body), ...result.siblings }) };
    },
  };
}
