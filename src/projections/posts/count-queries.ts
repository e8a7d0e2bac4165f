import { raw, type Sql, sql } from '../../platform/postgres/database.ts';
import { areFriends, canSeePost, type Viewer } from '../audience.ts';
import { IS_CONDITIONAL } from './tables.ts';

/**
 * How many posts are on the profile of a member whom the viewer is known to see. It takes the stored totals, and asks
 * `canSeePost` only of the posts that it could judge otherwise, so the two must change together.
 */
export function countProfilePosts(viewer: Viewer, memberId: Sql): Sql {
  const isOwn = sql`${memberId} = ${viewer.id}`;
  return sql`coalesce((
    select case when ${isOwn} then public_posts + friends_posts + private_posts
      else public_posts + friends_posts * is_friend::int - (
        select count(*) from posts p where p.author_id = ${memberId} and ${raw(IS_CONDITIONAL)}
          and (p.visibility = 'Public' or (p.visibility = 'Friends' and is_friend))
          and ${canSeePost(viewer, 'p')} is not true) end
    from author_totals, (select ${areFriends(viewer.id, memberId)} as is_friend offset 0) tie
    where member_id = ${memberId}), 0)`;
}
