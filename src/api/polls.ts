import { z } from 'zod';
import { vote, withdrawVote } from '../commands/polls.ts';
import { MOST_OPTIONS } from '../domain/polls/poll.ts';
import { requirePoll } from '../projections/polls/queries.ts';
import { wholeNumber } from '../wire/fields.ts';
import { Poll } from '../wire/polls.ts';
import { noContent, ok } from './http/replies.ts';
import { type Route, route } from './http/route.ts';

export const pollRoutes: Route[] = [
  route('POST /api/Post/{postId}/votes', {
    summary: "Vote in a post's poll",
    description:
      'The indexes of options, from 0. A new vote replaces the old, and an empty list takes it back.',
    access: 'User',
    body: z.object({ choices: z.array(wholeNumber(0), 'This must be a list of indexes.').max(MOST_OPTIONS) }),
    reply: ok(Poll),
    async handle({ command, view, params, body }) {
      await vote(command, params.postId, body.choices);
      return requirePoll(view, params.postId);
    },
  }),

  route('DELETE /api/Post/{postId}/votes', {
    summary: 'Take a vote back',
    description: 'Until the poll closes, whoever has blocked whom.',
    access: 'User',
    reply: noContent,
    handle: ({ command, params }) => withdrawVote(command, params.postId),
  }),
];
