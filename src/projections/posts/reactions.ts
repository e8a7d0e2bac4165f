import type { Ids, Reaction } from '../../domain/posts/reaction.ts';
import { raw, sql } from '../../platform/postgres/database.ts';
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
  ReactionRemoved({ data, metadata }, rows) {
    // With no actor it is a closed account's, which may have left the counts when it was suspended.
    if (!metadata.actorId) {
      const [counter, { item_id, member_id }] = [raw(COUNTER_OF[data.reaction]), keyOf(data)];
      rows.run(sql`
        update ${raw(data.commentId ? 'comments' : 'posts')} set reaction_count = reaction_count + 1, ${counter} = ${counter} + 1
        where id = (select item_id from reactions where item_id = ${item_id} and member_id = ${member_id} and by_suspended)`);
    }
    rows.remove(reactions, keyOf(data));
    count(rows, data, data.reaction, -1);
  },
};
