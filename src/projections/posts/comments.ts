import { sql } from '../../platform/postgres/database.ts';
import type { ProjectionHandlers } from '../engine/projection.ts';
import type { Rows } from '../engine/rows.ts';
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
      media_ids: data.mediaIds ?? [],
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
  CommentDeleted({ data: { commentId, postId, parentId, withReplies } }, rows) {
    rows.run(sql`
      with recursive thread as (
        select id, hidden or by_suspended as hidden from comments where id = ${commentId} and not deleted
        union all
        select reply.id, reply.hidden or reply.by_suspended from thread join comments reply on reply.parent_id = thread.id and not reply.deleted
        where ${withReplies}
      ),
      emptied as (
        update comments set deleted = true, content = '', deleted_with = nullif(${commentId}::uuid, id)
        where id in (select id from thread)),
      unreacted as (delete from reactions where item_id in (select id from thread)),
      parent as (
        update comments set reply_count = reply_count - 1
        where id = ${parentId} and exists (select from thread where id = ${commentId} and not hidden))
      update posts set comment_count = comment_count - (select count(*) from thread where not hidden)
      where id = ${postId}`);
  },
};

/** A hidden comment is not counted, so that a count never hints at it. */
export function setCommentHidden(rows: Rows, commentId: string, hidden: boolean): void {
  const change = hidden ? -1 : 1;
  rows.run(sql`
    with changed as (
      update comments set hidden = ${hidden} where id = ${commentId} and not deleted and hidden <> ${hidden}
      returning post_id, parent_id, by_suspended),
    counted as (select * from changed where not by_suspended),
    parent as (update comments set reply_count = reply_count + ${change} where id = (select parent_id from counted))
    update posts set comment_count = comment_count + ${change} where id = (select post_id from counted)`);
}
