import { raw, sql } from '../../platform/postgres/database.ts';
import { lookupOne } from '../../platform/postgres/lookup.ts';
import { canSeePost, type View, viewLookup } from '../audience.ts';
import { awaitsApproval } from '../groups/audience.ts';
import { isWantedInFeed } from '../mutes/audience.ts';
import { type PollRow, pollOf } from '../polls/queries.ts';
import { type Reacted, reactionsTo } from '../posts/reaction-queries.ts';

export interface PostState extends Reacted {
  readonly caption: string;
  readonly editedAt: string | null;
  readonly commentsCount: number;
  readonly sharesCount: number;
  readonly poll: PollRow | null;
}

export const findPostState = viewLookup<{ id: string }, PostState>(
  { id: 'uuid' },
  (viewer, { id }) => sql`
    select caption, edited_at as "editedAt", comment_count as "commentsCount", share_count as "sharesCount",
      ${reactionsTo(viewer, 'p')}, ${pollOf(viewer, raw('p.id'))} as poll
    from posts p where p.id = ${id} and ${canSeePost(viewer, 'p')}`,
);

export const findUnedited = lookupOne<{ postId: string }, object>(
  { postId: 'uuid' },
  ({ postId }) => sql`select from posts where id = ${postId} and edited_at is null`,
);

/** How many of the posts each of these members has in their feed, their own and long past ones aside. */
export function countNewPosts(
  { db, now }: Pick<View, 'db' | 'now'>,
  postIds: readonly string[],
  memberIds: readonly string[],
): Promise<{ memberId: string; count: number }[]> {
  const reader = { id: raw('reader.id'), now: sql`${now}::timestamptz` };
  return db.adHoc.query(sql`
    with fresh as materialized (
      select * from posts where id = any(${postIds}::uuid[]) and created_at > ${reader.now} - interval '1 hour')
    select reader.id as "memberId", count(*) from (
      select p.id as post_id, friend_id as id from fresh p join friendships on member_id = p.author_id
      where p.visibility <> 'Group' and friend_id = any(${memberIds}::uuid[])
      union
      select p.id, follower_id from fresh p join follows on followed_id = p.author_id
      where p.visibility <> 'Group' and follower_id = any(${memberIds}::uuid[])
      union
      select p.id, m.member_id from fresh p join group_posts placed on placed.post_id = p.id join memberships m using (group_id)
      where m.status = 'Member' and m.member_id = any(${memberIds}::uuid[]) and m.member_id <> p.author_id
        and not ${awaitsApproval('placed')}
    ) reader join fresh p on p.id = reader.post_id
    where (${canSeePost(reader, 'p')} and ${isWantedInFeed(reader, 'p')}) is true
    group by reader.id`);
}
