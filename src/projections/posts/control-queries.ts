import type { WhoCanComment } from '../../domain/posts/controls.ts';
import { found } from '../../domain/refusal.ts';
import { type Queryable, raw, type Sql, sql } from '../../platform/postgres/database.ts';
import { lookup, lookupOne } from '../../platform/postgres/lookup.ts';
import { canSeePost, type View, type Viewer, viewLookup } from '../audience.ts';
import { isAdmitted } from '../privacy/audience.ts';

/** What a viewer may do with a post, and has chosen for it. */
export interface Controls {
  readonly whoCanComment: WhoCanComment;
  readonly canComment: boolean;
  readonly canSave: boolean;
  readonly isSubscribed: boolean;
}

const whoCanComment = sql`coalesce((select who_can_comment from comment_rules where post_id = p.id), 'Everyone')`;

/** Of the post `p`. */
export const canComment = (viewer: Viewer): Sql =>
  sql`(${viewer.id} is not null and ${isAdmitted(viewer, raw('p.author_id'), whoCanComment)})`;

/** The columns of `Controls`, for the post `p`. */
export function controlColumns(viewer: Viewer): Sql {
  return sql`${whoCanComment} as "whoCanComment", ${canComment(viewer)} as "canComment",
    (${viewer.id} is not null and (p.author_id = ${viewer.id} or p.visibility in ('Public', 'Group'))) as "canSave",
    coalesce((select is_on from post_subscriptions where post_id = p.id and member_id = ${viewer.id}),
      p.author_id = ${viewer.id}, false) as "isSubscribed"`;
}

const controlsOf = viewLookup<{ id: string }, Controls>(
  { id: 'uuid' },
  (viewer, { id }) =>
    sql`select ${controlColumns(viewer)} from posts p where p.id = ${id} and ${canSeePost(viewer, 'p')}`,
);

export async function requireControls(view: View, id: string): Promise<Controls> {
  return found((await controlsOf(view, { id }))[0], 'Post');
}

export interface Tags {
  readonly authorId: string;
  readonly taggedIds: string[];
  readonly removedIds: string[];
}

/** Past the audience rule: a member may take their tag off a post that they cannot see. */
export const findTags = lookupOne<{ postId: string }, Tags>(
  { postId: 'uuid' },
  ({ postId }) => sql`
    select author_id as "authorId", tagged_ids as "taggedIds",
      array(select member_id from removed_tags where post_id = p.id) as "removedIds"
    from posts p where id = ${postId}`,
);

export const unsubscribedAmong = lookup<{ postId: string; ids: readonly string[] }, { id: string }>(
  { postId: 'uuid', ids: 'uuid[]' },
  ({ postId, ids }) =>
    sql`select member_id as id from post_subscriptions where post_id = ${postId} and member_id = any(${ids}) and not is_on`,
);

/** The subscriptions `s` from before a comment, but for those of members whom it concerns in person. */
const otherSubscribers = (commentId: Sql): Sql => sql`
  comments c join posts p on p.id = c.post_id join post_subscriptions s on s.post_id = c.post_id
  where c.id = ${commentId} and s.is_on and s.ordinal < c.ordinal
    and s.member_id <> all(c.mentioned_ids || c.author_id || p.author_id)
    and not exists (select from comments parent where parent.id = c.parent_id and parent.author_id = s.member_id)`;

const latestOtherSubscribers = lookup<{ commentId: string; most: number }, { id: string }>(
  { commentId: 'uuid', most: 'integer' },
  ({ commentId, most }) =>
    sql`select s.member_id as id from ${otherSubscribers(commentId)} order by s.ordinal desc limit ${most}`,
);

export async function otherSubscribersOf(db: Queryable, commentId: string, most: number): Promise<string[]> {
  return (await latestOtherSubscribers(db, { commentId, most })).map(({ id }) => id);
}

export const findLaterComment = lookupOne<{ commentId: string }, object>(
  { commentId: 'uuid' },
  ({ commentId }) => sql`
    select from comments c join comments later on later.post_id = c.post_id and later.ordinal > c.ordinal
    where c.id = ${commentId} and not later.deleted limit 1`,
);

/** The next of a comment's other subscribers, by id, each with whether they have yet to read of an earlier comment. */
export function otherSubscribersAfter(
  db: Queryable,
  commentId: string,
  afterId: string,
  limit: number,
): Promise<{ id: string; hasUnread: boolean }[]> {
  return db.query(sql`
    select id, exists (
      select from notifications n where n.member_id = batch.id and n.status = 'Unread' and not n.deleted
        and n.type = 'PostCommented' and n.post_id = batch.post_id offset 0) as "hasUnread"
    from (select s.member_id as id, s.post_id from ${otherSubscribers(sql`${commentId}`)} and s.member_id > ${afterId}
      order by s.member_id limit ${limit}) batch
    order by id`);
}
