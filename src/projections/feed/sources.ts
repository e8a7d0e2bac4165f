import { type Sql, sql } from '../../platform/postgres/database.ts';
import { areFriends, type Viewer } from '../audience.ts';

/** The viewer, their friends and those they follow. */
export function sourcesOf(viewer: Viewer): Sql {
  return sql`(
    select ${viewer.id} as id
    union select friend_id from friendships where member_id = ${viewer.id}
    union select followed_id from follows where follower_id = ${viewer.id})`;
}

export function tieTo(viewer: Viewer, authorId: Sql): Sql {
  return sql`case when ${authorId} = ${viewer.id} then 'self'
    when ${areFriends(viewer.id, authorId)} then 'friend' else 'followed' end`;
}

export function interactionsWith(viewer: Viewer, authorId: Sql): Sql {
  return sql`coalesce((select count from interactions where member_id = ${viewer.id} and author_id = ${authorId}), 0)`;
}
