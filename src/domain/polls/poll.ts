import { z } from 'zod';
import { writing } from '../moderation/targets.ts';
import { invalid } from '../refusal.ts';
import { type EventOf, event, id, instant, itemKey } from '../schema.ts';
import { caseless } from '../spelling.ts';

export const FEWEST_OPTIONS = 2;
export const MOST_OPTIONS = 10;

// A poll has no stream of its own: it is appended with its post, and sealed with the post's key.

export const events = {
  PollCreated: event({
    summary: 'A poll was put on the post that follows it in the stream.',
    facts: { postId: id, authorId: id, isMultiple: z.boolean(), closesAt: instant.optional() },
    personal: {
      fields: { options: z.array(z.string()) },
      key: ({ postId, authorId }) => itemKey(postId, authorId),
    },
    forOthers: ({ postId, authorId, options }) => writing('Post', postId, authorId, { poll: options }),
  }),
};
export type Event = EventOf<typeof events>;

export interface NewPoll {
  readonly options: string[];
  readonly isMultiple: boolean;
  readonly closesAt?: Date;
}

export function create(
  ids: { postId: string; authorId: string },
  { options, isMultiple, closesAt }: NewPoll,
  now: Date,
): Event[] {
  if (new Set(options.map(caseless)).size < options.length)
    throw invalid('poll.options', 'The options must differ.');
  if (closesAt && closesAt <= now) throw invalid('poll.closesAt', 'This must be in the future.');
  return [{ type: 'PollCreated', data: { ...ids, options, isMultiple, closesAt: closesAt?.toISOString() } }];
}
