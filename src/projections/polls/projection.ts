import type { Projection, ProjectionHandlers } from '../engine/projection.ts';
import { pollOptions, polls, pollVotes } from './tables.ts';

const handlers: ProjectionHandlers = {
  PollCreated({ data: { postId: post_id, authorId, isMultiple, closesAt, options = [] } }, rows) {
    rows.put(polls, { post_id, author_id: authorId, is_multiple: isMultiple, closes_at: closesAt });
    for (const [index, text] of options.entries()) rows.put(pollOptions, { post_id, index, text });
  },
  VoteCast({ data: { postId: post_id, memberId: member_id, choices = [], replaces = [] } }, rows) {
    for (const index of replaces) rows.increment(pollOptions, { post_id, index }, { votes: -1 });
    for (const index of choices) rows.increment(pollOptions, { post_id, index }, { votes: 1 });
    rows.increment(polls, { post_id }, { voters: Math.sign(choices.length) - Math.sign(replaces.length) });
    if (choices.length > 0) rows.put(pollVotes, { post_id, member_id, choices });
    else rows.remove(pollVotes, { post_id, member_id });
  },
};

export const pollsProjection: Projection = {
  name: 'polls',
  version: 1,
  tables: [polls, pollOptions, pollVotes],
  on: [handlers],
};
