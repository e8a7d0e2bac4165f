import { type Database, raw, type Sql, sql } from '../platform/database.ts';
import { lookup } from '../platform/lookup.ts';

/** The read models as one member, or nobody in particular, may see them at one moment. */
export interface View {
  readonly db: Database;
  readonly viewerId: string | null;
  readonly now: Date;
}

/** A view, as SQL expressions. */
export interface Viewer {
  readonly id: Sql;
  readonly now: Sql;
}

export function viewerOf({ viewerId, now }: View): Viewer {
  return { id: sql`${viewerId}::uuid`, now: sql`${now}::timestamptz` };
}

/** A `lookup` that is given the viewer beside its key. */
export function viewLookup<Key extends object, Row extends object>(
  keyTypes: Record<keyof Key, string>,
  select: (viewer: Viewer, asked: Record<keyof Key, Sql>) => Sql,
): (view: View, key: Key) => Promise<Row[]> {
  type Asked = Key & Pick<View, 'viewerId' | 'now'>;
  const types = { ...keyTypes, viewerId: 'uuid', now: 'timestamptz' } as Record<keyof Asked, string>;
  const find = lookup<Asked, Row>(types, (asked) => select({ id: asked.viewerId, now: asked.now }, asked));
  return ({ db, viewerId, now }, key) => find(db, { ...key, viewerId, now });
}

// The audience rule. Every read puts these conditions in its "where", before any limit or count.
// A string parameter is the alias of a row in the caller's query.

export function areFriends(memberId: Sql, otherId: Sql): Sql {
  return sql`exists (select from friendships tie where tie.member_id = ${memberId} and tie.friend_id = ${otherId})`;
}

export function canSeeMember(viewer: Viewer, memberId: Sql): Sql {
  return sql`not exists (select from blocks wall where wall.member_id = ${viewer.id} and wall.other_id = ${memberId})`;
}

/** Leaves aside what the post shares. */
export function isInAudienceOf(viewer: Viewer, postAlias: string): Sql {
  const post = raw(postAlias);
  const author = sql`${post}.author_id`;
  return sql`(${author} = ${viewer.id} or (
    (${post}.visibility = 'Public' or (${post}.visibility = 'Friends' and ${areFriends(viewer.id, author)}))
    and ${canSeeMember(viewer, author)}))`;
}

/** A share is seen only by those who may see the original too, and by its own author. */
export function canSeePost(viewer: Viewer, postAlias: string): Sql {
  const post = raw(postAlias);
  return sql`(${isInAudienceOf(viewer, postAlias)} and (
    ${post}.shared_post_id is null or ${post}.author_id = ${viewer.id} or (
      select ${isInAudienceOf(viewer, 'original')} from posts original where original.id = ${post}.shared_post_id)))`;
}

export function canSeePostWithId(viewer: Viewer, postId: Sql): Sql {
  return sql`(select ${canSeePost(viewer, 'subject')} from posts subject where subject.id = ${postId})`;
}

/** For a comment on a post that the viewer is known to see. */
export function canSeeInThread(viewer: Viewer, commentAlias: string): Sql {
  const comment = raw(commentAlias);
  return sql`(not ${comment}.deleted and ${canSeeMember(viewer, sql`${comment}.author_id`)})`;
}

export function canSeeComment(viewer: Viewer, commentAlias: string): Sql {
  return sql`(${canSeeInThread(viewer, commentAlias)} and ${canSeePostWithId(viewer, raw(`${commentAlias}.post_id`))})`;
}

/** Whether the viewer may know of a notification's sender and of everything that it is about. */
export function canSeeSubjectOf(viewer: Viewer, notificationAlias: string): Sql {
  const about = raw(notificationAlias);
  return sql`(${canSeeMember(viewer, sql`${about}.sender_id`)}
    and (${about}.post_id is null or ${canSeePostWithId(viewer, sql`${about}.post_id`)})
    and (${about}.comment_id is null or (
      select ${canSeeInThread(viewer, 'remark')} from comments remark where remark.id = ${about}.comment_id)))`;
}

export function canSeeNotification(viewer: Viewer, notificationAlias: string): Sql {
  const notification = raw(notificationAlias);
  return sql`(${notification}.member_id = ${viewer.id} and not ${notification}.deleted
    and ${canSeeSubjectOf(viewer, notificationAlias)})`;
}
