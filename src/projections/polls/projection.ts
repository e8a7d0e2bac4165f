import { type Sql, sql } from '../../platform/postgres/database.ts';
import type { Projection, ProjectionHandlers } from '../engine/projection.ts';
import type { Rows } from '../engine/rows.ts';
import { markRowsOf, onSuspension } from '../moderation/suspensions.ts';
import { pollOptions, polls, pollVotes } from './tables.ts';

function recountVotes(rows: Rows, memberId: string, isSuspended: boolean, only?: Sql): void {
  rows.run(sql`
    with marked as (${markRowsOf('poll_votes', memberId, isSuspended, only)}),
    recounted as (update polls set voters = voters + step from marked where polls.post_id = marked.post_id)
    update poll_options option set votes = votes + step
    from marked where option.post_id = marked.post_id and option.index = any(marked.choices)`);
}

const handlers: ProjectionHandlers = {
  PollCreated({ data: { postId: post_id, authorId, isMultiple, closesAt, options = [] } }, rows) {
    rows.put(polls, { post_id, author_id: authorId, is_multiple: isMultiple, closes_at: closesAt });
    for (const [index, text] of options.entries()) rows.put(pollOptions, { post_id, index, text });
  },
  VoteCast({ data: { postId: post_id, memberId: member_id, choices = [], replaces = [] } }, rows) {
    // A change of vote can race with a suspension, which has then taken the old one out already.
    if (replaces.length > 0) recountVotes(rows, member_id, false, sql`post_id = ${post_id}`);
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
  on: [handlers, onSuspension(recountVotes)],
};
