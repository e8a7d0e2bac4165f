import { raw, type Sql, sql } from '../../platform/postgres/database.ts';

const friendshipIdOf = (about: Sql): Sql => sql`(${about}.context ->> 'friendshipId')::integer`;

/**
 * What a notification tells of has not been taken back. It is asked when reading, so one who reacts,
 * withdraws and reacts again brings the same notification back, and makes no second one.
 */
export function stillHolds(recipientId: Sql, notificationAlias: string): Sql {
  const about = raw(notificationAlias);
  // Without "offset 0" the planner may read a whole table into a hash table, to spare a few probes.
  const isFollowed = sql`exists (select from follows where follower_id = ${about}.sender_id and followed_id = ${recipientId} offset 0)`;
  const isNamedIn = (table: string, id: string, column: string): Sql =>
    sql`(select ${recipientId} = any(named.${raw(column)}) from ${raw(table)} named where named.id = ${about}.${raw(id)})`;
  // One that an admin wrote is about nothing in particular, and holds whatever its type.
  return sql`(${about}.custom is not null or coalesce(case ${about}.type
    when 'PostLiked' then exists (
      select from reactions where item_id = coalesce(${about}.comment_id, ${about}.post_id) and member_id = ${about}.sender_id offset 0)
    when 'FriendRequest' then (
      select outcome <> 'Cancelled' from friend_requests request where request.id = ${friendshipIdOf(about)})
    when 'UserFollowed' then ${isFollowed}
    when 'UserUnfollowed' then not ${isFollowed}
    when 'PostTagged' then ${isNamedIn('posts', 'post_id', 'tagged_ids')}
    when 'PostMentioned' then coalesce(
      ${isNamedIn('comments', 'comment_id', 'mentioned_ids')}, ${isNamedIn('posts', 'post_id', 'mentioned_ids')})
    end, true))`;
}

/** Its context, which for a friend request that has been answered also holds the `outcome`. */
export function currentContext(notificationAlias: string): Sql {
  const about = raw(notificationAlias);
  return sql`coalesce(case when ${about}.type = 'FriendRequest' then (
    select ${about}.context || jsonb_build_object('outcome', outcome) from friend_requests request
    where request.id = ${friendshipIdOf(about)} and not request.pending) end, ${about}.context)`;
}
