import type { Ids as ReactionIds } from '../../domain/posts/reaction.ts';
import { join, type Queryable, raw, type Sql, sql } from '../../platform/postgres/database.ts';
import { allTables } from '../index.ts';

// What a member has left behind, past the audience rule, which already hides all of it.

export type Leftovers<Item> = (db: Queryable, memberId: string, limit: number) => Promise<Item[]>;

function idsFrom(select: (memberId: string) => Sql): Leftovers<string> {
  return async (db, memberId, limit) =>
    (await db.query<{ id: string }>(sql`${select(memberId)} limit ${limit}`)).map(({ id }) => id);
}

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

/** The ids given, and those of all that was deleted along with them, at any depth. */
export async function withDependents(db: Queryable, ids: readonly string[]): Promise<string[]> {
  if (ids.length === 0) return [];
  const selections = allTables.flatMap(({ name, deletedWith = [] }) =>
    deletedWith.map(
      (column) => sql`select id from ${raw(name)} where ${raw(column)} = any(${ids}::uuid[]) and deleted`,
    ),
  );
  const dependents = await db.query<{ id: string }>(join(selections, ' union '));
  return [
    ...new Set([
      ...ids,
      ...(await withDependents(
        db,
        dependents.map(({ id }) => id),
      )),
    ]),
  ];
}
