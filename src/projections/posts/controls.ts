import type { Ids } from '../../domain/posts/controls.ts';
import { type Sql, sql } from '../../platform/postgres/database.ts';
import type { ProjectionHandlers } from '../engine/projection.ts';
import type { Rows } from '../engine/rows.ts';
import { commentRules, subscriptions } from './tables.ts';

/** Takes a member's tag off the posts that pass a test, and notes that it may not come back. */
function untag(rows: Rows, memberId: string, isConcerned: Sql): void {
  rows.run(sql`
    with untagged as (
      update posts set tagged_ids = array_remove(tagged_ids, ${memberId}::uuid)
      where ${isConcerned} and ${memberId} = any(tagged_ids) returning id)
    insert into removed_tags (post_id, member_id) select id, ${memberId} from untagged on conflict do nothing`);
}

/** The row keeps the ordinal of the first subscription. */
function subscribe(rows: Rows, { postId, memberId }: Ids, ordinal: number, isOn: boolean): void {
  const key = { post_id: postId, member_id: memberId };
  rows.tally(subscriptions, { ...key, ordinal }, {});
  rows.patch(subscriptions, key, { is_on: isOn });
}

export const controlHandlers: ProjectionHandlers = {
  PostCommentingChanged: ({ data }, rows) =>
    rows.put(commentRules, { post_id: data.postId, who_can_comment: data.whoCanComment }),

  PostTagRemoved: ({ data }, rows) => untag(rows, data.memberId, sql`id = ${data.postId}`),
  MemberBlocked({ data: { memberId, otherId } }, rows) {
    untag(rows, memberId, sql`author_id = ${otherId}`);
    untag(rows, otherId, sql`author_id = ${memberId}`);
  },
  // An edit repeats every tag that its author ever gave.
  PostEdited({ data: { postId, taggedIds } }, rows) {
    if (taggedIds.length === 0) return;
    rows.run(sql`
      update posts set tagged_ids = array(
        select tagged from unnest(tagged_ids) with ordinality tag (tagged, place)
        where tagged not in (select member_id from removed_tags where post_id = ${postId}) order by place)
      where id = ${postId}`);
  },

  PostSubscribed: ({ data, ordinal }, rows) => subscribe(rows, data, ordinal, true),
  PostUnsubscribed: ({ data, ordinal }, rows) => subscribe(rows, data, ordinal, false),
  CommentAdded: ({ data, ordinal }, rows) =>
    subscribe(rows, { postId: data.postId, memberId: data.authorId }, ordinal, true),
};
