import { found } from '../../domain/refusal.ts';
import { raw, type Sql, sql } from '../../platform/postgres/database.ts';
import { lookupOne } from '../../platform/postgres/lookup.ts';
import { cardOf, cardsOf, type MemberCard } from '../accounts/queries.ts';
import {
  canSeeComment,
  canSeeInThread,
  canSeePostWithId,
  isPlaceholder,
  isRemovedComment,
  type View,
  type Viewer,
  viewerOf,
  viewLookup,
} from '../audience.ts';
import { type MediaCard, mediaCardsOf } from '../media/card-queries.ts';
import { type Paging, type Slice, slice } from '../paging.ts';
import { type Reacted, reactionsTo } from './reaction-queries.ts';

export interface CommentRow extends Reacted {
  readonly id: string;
  readonly postId: string;
  readonly parentCommentId: string | null;
  readonly author: MemberCard;
  readonly content: string;
  readonly mentions: MemberCard[] | null;
  readonly media: MediaCard[] | null;
  readonly repliesCount: number;
  readonly createdAt: string;
  readonly editedAt: string | null;
  readonly isDeleted: false;
}

/** All that is told of a removed comment whose replies stand. */
export type Placeholder = Pick<
  CommentRow,
  'id' | 'postId' | 'parentCommentId' | 'repliesCount' | 'createdAt'
> & {
  readonly isDeleted: true;
};
export type ThreadRow = CommentRow | Placeholder;

export const commentColumns = (viewer: Viewer): Sql => sql`
  c.id, c.post_id as "postId", c.parent_id as "parentCommentId", ${cardOf(raw('c.author_id'))} as author, c.content,
  ${cardsOf(viewer, raw('c.mentioned_ids'))} as mentions, ${reactionsTo(viewer, 'c')},
  ${mediaCardsOf(raw('c.media_ids'))} as media,
  c.reply_count + (select count(*) from comments gone where gone.parent_id = c.id and ${isPlaceholder(viewer, 'gone')})
    as "repliesCount", ${isRemovedComment('c')} as "isDeleted", c.created_at as "createdAt", c.edited_at as "editedAt"`;

const visibleComment = viewLookup<{ id: string }, CommentRow>(
  { id: 'uuid' },
  (viewer, { id }) => sql`
    select ${commentColumns(viewer)} from comments c where c.id = ${id} and ${canSeeComment(viewer, 'c')}`,
);

export async function findComment(view: View, id: string): Promise<CommentRow | undefined> {
  return (await visibleComment(view, { id }))[0];
}

export async function requireComment(view: View, id: string): Promise<CommentRow> {
  return found(await findComment(view, id), 'Comment');
}

const isListed = (viewer: Viewer): Sql =>
  sql`(${canSeeInThread(viewer, 'c')} or ${isPlaceholder(viewer, 'c')})`;

const listedComment = viewLookup<{ id: string }, object>(
  { id: 'uuid' },
  (viewer, { id }) => sql`
    select from comments c where c.id = ${id} and ${isListed(viewer)} and ${canSeePostWithId(viewer, raw('c.post_id'))}`,
);

export async function requireCommentOrPlaceholder(view: View, id: string): Promise<void> {
  found((await listedComment(view, { id }))[0], 'Comment');
}

export const responsesToComment: Sql = sql`c.reaction_count + c.reply_count`;
const ORDERS = { recent: [sql`c.ordinal`], top: [responsesToComment, sql`c.ordinal`] };
const REPLIES_INLINE = raw('3');

function listThread(
  view: View,
  paging: Paging,
  belongs: Sql,
  orderBy = ORDERS.recent,
): Promise<Slice<ThreadRow>> {
  const viewer = viewerOf(view);
  return slice(view.db, paging, {
    select: commentColumns(viewer),
    from: sql`comments c where ${belongs} and ${isListed(viewer)}`,
    orderBy,
  });
}

/** For a post that the viewer is known to see. */
export function listComments(
  view: View,
  postId: string,
  sort: keyof typeof ORDERS,
  paging: Paging,
): Promise<Slice<ThreadRow>> {
  return listThread(view, paging, sql`c.post_id = ${postId} and c.parent_id is null`, ORDERS[sort]);
}

/** For a comment that the viewer is known to see. */
export function listReplies(view: View, commentId: string, paging: Paging): Promise<Slice<ThreadRow>> {
  return listThread(view, paging, sql`c.parent_id = ${commentId}`);
}

const oldestReplies = viewLookup<{ ids: readonly string[] }, ThreadRow>(
  { ids: 'uuid[]' },
  (viewer, { ids }) => sql`
    select ${commentColumns(viewer)} from unnest(${ids}) parent(id), lateral (
      select * from comments c where c.parent_id = parent.id and ${isListed(viewer)}
      order by c.ordinal limit ${REPLIES_INLINE}) c
    order by c.ordinal`,
);

/** For comments that the viewer is known to see. */
export async function firstReplies(view: View, parents: readonly ThreadRow[]): Promise<ThreadRow[]> {
  const ids = parents.filter(({ repliesCount }) => repliesCount > 0).map(({ id }) => id);
  return ids.length === 0 ? [] : oldestReplies(view, { ids });
}

/** Finds a comment if it still stands although its post has gone. */
export const findStrayComment = lookupOne<{ id: string }, { id: string }>(
  { id: 'uuid' },
  ({ id }) => sql`
    select id from comments c where id = ${id} and not deleted and not exists (select from posts where id = c.post_id)`,
);
