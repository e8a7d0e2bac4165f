import type { Ids, Reaction } from '../../domain/posts/reaction.ts';
import type { ProjectionHandlers } from '../engine/projection.ts';
import type { Rows } from '../engine/rows.ts';
import { COUNTER_OF, comments, posts, reactions } from './tables.ts';

function count(rows: Rows, { postId, commentId }: Ids, reaction: Reaction, amount: number): void {
  const amounts = { reaction_count: amount, [COUNTER_OF[reaction]]: amount };
  if (commentId) rows.increment(comments, { id: commentId }, amounts);
  else rows.increment(posts, { id: postId }, amounts);
}

const keyOf = ({ postId, commentId, memberId }: Ids): { item_id: string; member_id: string } => ({
  item_id: commentId ?? postId,
  member_id: memberId,
});

export const reactionHandlers: ProjectionHandlers = {
  ReactionAdded({ data, time, ordinal }, rows) {
    rows.put(reactions, { ...keyOf(data), reaction: data.reaction, created_at: time, ordinal });
    count(rows, data, data.reaction, 1);
    if (data.replaces) count(rows, data, data.replaces, -1);
  },
  ReactionRemoved({ data }, rows) {
    rows.remove(reactions, keyOf(data));
    count(rows, data, data.reaction, -1);
  },
};
