import { sql } from '../../platform/database.ts';
import type { ProjectionHandlers } from '../engine/projection.ts';
import { comments, posts } from './tables.ts';

export const commentHandlers: ProjectionHandlers = {
  CommentAdded({ data, time, ordinal }, rows) {
    rows.put(comments, {
      id: data.commentId,
      post_id: data.postId,
      parent_id: data.parentId,
      author_id: data.authorId,
      content: data.content ?? '',
      mentioned_ids: data.mentionedIds,
      created_at: time,
      ordinal,
    });
    rows.increment(posts, { id: data.postId }, { comment_count: 1 });
    if (data.parentId) rows.increment(comments, { id: data.parentId }, { reply_count: 1 });
  },
  // An edit or deletion can race with the deletion of the thread, so both act only on what still stands.
  CommentEdited({ data, time }, rows) {
    rows.run(sql`
      update comments set content = ${data.content ?? ''}, mentioned_ids = ${data.mentionedIds}, edited_at = ${time}
      where id = ${data.commentId} and not deleted`);
  },
  CommentDeleted({ data: { commentId, postId, parentId } }, rows) {
    rows.run(sql`
      with recursive thread as (
        select id from comments where id = ${commentId} and not deleted
        union all
        select reply.id from thread join comments reply on reply.parent_id = thread.id and not reply.deleted
      ),
      emptied as (update comments set deleted = true, content = '' where id in (select id from thread)),
      unreacted as (delete from reactions where item_id in (select id from thread)),
      parent as (
        update comments set reply_count = reply_count - 1 where id = ${parentId} and exists (select from thread))
      update posts set comment_count = comment_count - (select count(*) from thread) where id = ${postId}`);
  },
};
