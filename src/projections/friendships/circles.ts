import { raw, type Sql, sql } from '../../platform/postgres/database.ts';
import { countSeenMembers, type Viewer } from '../audience.ts';

const CIRCLES = {
  friends: ['friendships', 'member_id', 'friend_id'],
  followers: ['follows', 'followed_id', 'follower_id'],
  following: ['follows', 'follower_id', 'followed_id'],
} as const;
export type Circle = keyof typeof CIRCLES;

/** A member's friends, followers or followed, as far as the viewer may see them. */
export function countCircle(viewer: Viewer, memberId: Sql, circle: Circle): Sql {
  const [table, own, other] = CIRCLES[circle];
  return countSeenMembers(
    viewer,
    sql`${raw(table)} circle where circle.${raw(own)} = ${memberId}`,
    raw(`circle.${other}`),
    sql`(select ${raw(circle)} from graph_totals where member_id = ${memberId})`,
  );
}
