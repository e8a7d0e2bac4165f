import { found } from '../../domain/refusal.ts';
import { type Sql, sql } from '../../platform/postgres/database.ts';
import { canSeePostWithId, type View, type Viewer, viewLookup } from '../audience.ts';

export interface PollRow {
  readonly options: { text: string; votes: number }[];
  readonly isMultiple: boolean;
  readonly closesAt: string | null;
  readonly isClosed: boolean;
  readonly votersCount: number;
  readonly myVotes: number[];
}

/** For a post that the viewer is known to see. Null if it has no poll. */
export function pollOf(viewer: Viewer, postId: Sql): Sql {
  return sql`(
    select json_build_object(
      'options', (select json_agg(json_build_object('text', text, 'votes', votes) order by index)
        from poll_options where post_id = poll.post_id),
      'isMultiple', is_multiple, 'closesAt', to_char(closes_at, 'YYYY-MM-DD"T"HH24:MI:SS.MS"Z"'),
      'isClosed', coalesce(closes_at <= ${viewer.now}, false), 'votersCount', voters,
      'myVotes', coalesce((select choices from poll_votes where post_id = poll.post_id and member_id = ${viewer.id}), '{}'))
    from polls poll where poll.post_id = ${postId})`;
}

const visiblePoll = viewLookup<{ postId: string }, { poll: PollRow | null }>(
  { postId: 'uuid' },
  (viewer, { postId }) =>
    sql`select ${pollOf(viewer, postId)} as poll where ${canSeePostWithId(viewer, postId)}`,
);

export async function requirePoll(view: View, postId: string): Promise<PollRow> {
  return found((await visiblePoll(view, { postId }))[0]?.poll, 'Poll');
}

/** Past the audience rule: a member can take a vote back from a poll that has gone out of their sight. */
export const findVotedPoll = viewLookup<{ postId: string }, { isClosed: boolean }>(
  { postId: 'uuid' },
  (viewer, { postId }) => sql`
    select coalesce(closes_at <= ${viewer.now}, false) as "isClosed" from polls join poll_votes vote using (post_id)
    where post_id = ${postId} and vote.member_id = ${viewer.id} and vote.choices <> '{}'`,
);
