import type { Ids as ReactionIds } from '../../domain/reactions.ts';
import { type Queryable, type Sql, sql } from '../../platform/database.ts';

// What a member has left behind, past the audience rule, which already hides all of it.

export type Leftovers<Item> = (db: Queryable, memberId: string, limit: number) => Promise<Item[]>;

function idsFrom(select: (memberId: string) => Sql): Leftovers<string> {
  return async (db, memberId, limit) =>
    (await db.query<{ id: string }>(sql`${select(memberId)} limit ${limit}`)).map(({ id }) => id);
}

export const postsBy: Leftovers<string> = idsFrom(
  (memberId) => sql`select id from posts where author_id = ${memberId}`,
);

export const commentsBy: Leftovers<string> = idsFrom(
  (memberId) => sql`select id from comments where author_id = ${memberId} and not deleted`,
);

export const storiesBy: Leftovers<string> = idsFrom(
  (memberId) => sql`select id from stories where author_id = ${memberId}`,
);

export const filesOf: Leftovers<string> = idsFrom(
  (memberId) => sql`select id from media where owner_id = ${memberId}`,
);

export const tiesOf: Leftovers<string> = idsFrom(
  (memberId) => sql`
    select friend_id as id from friendships where member_id = ${memberId}
    union select to_id from friend_requests where pending and from_id = ${memberId}
    union select from_id from friend_requests where pending and to_id = ${memberId}
    union select followed_id from follows where follower_id = ${memberId}
    union select follower_id from follows where followed_id = ${memberId}
    union select other_id from blocks where member_id = ${memberId}`,
);

export const reactionsBy: Leftovers<ReactionIds> = async (db, memberId, limit) => {
  const rows = await db.query<Omit<ReactionIds, 'commentId'> & { commentId: string | null }>(sql`
    select coalesce(c.post_id, r.item_id) as "postId", c.id as "commentId", r.member_id as "memberId",
      coalesce(c.author_id, p.author_id, r.member_id) as "authorId"
    from reactions r left join posts p on p.id = r.item_id left join comments c on c.id = r.item_id
    where r.member_id = ${memberId} limit ${limit}`);
  return rows.map((row) => ({ ...row, commentId: row.commentId ?? undefined }));
};
