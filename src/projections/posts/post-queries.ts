import type { ScreeningStatus } from '../../domain/moderation/moderation.ts';
import type { Preview } from '../../domain/posts/link-preview.ts';
import type { Audience } from '../../domain/posts/post.ts';
import { found } from '../../domain/refusal.ts';
import { type Queryable, raw, type Sql, sql } from '../../platform/postgres/database.ts';
import { lookupOne } from '../../platform/postgres/lookup.ts';
import { cardOf, cardsOf, type MemberCard } from '../accounts/queries.ts';
import { canSeePost, screeningStatusOf, type View, viewerOf, viewLookup } from '../audience.ts';
import type { Row } from '../engine/table.ts';
import { POST_PLACEMENT, type PostPlacement } from '../groups/card-queries.ts';
import { type MediaCard, mediaCardsOf } from '../media/card-queries.ts';
import { type ListQuery, type Paging, type Slice, slice } from '../paging.ts';
import { type PollRow, pollOf } from '../polls/queries.ts';
import { type Controls, canComment, controlColumns } from './control-queries.ts';
import { type Reacted, reactionsTo } from './reaction-queries.ts';
import type { authorTotals, posts } from './tables.ts';

export interface PostRow extends Reacted, Controls {
  readonly id: string;
  readonly author: MemberCard;
  readonly caption: string;
  readonly visibility: Audience;
  readonly hashtags: string[];
  readonly mentions: MemberCard[] | null;
  readonly tagged: MemberCard[] | null;
  readonly commentsCount: number;
  readonly sharesCount: number;
  readonly isSaved: boolean;
  readonly createdAt: string;
  readonly editedAt: string | null;
  readonly sharedPostId: string | null;
  readonly media: MediaCard[] | null;
  readonly linkPreview: Preview | null;
  readonly isPinned: boolean;
  readonly group: PostPlacement | null;
  readonly poll: PollRow | null;
  readonly screening: ScreeningStatus;
  readonly hidden: boolean;
}

export type FullPost = PostRow & { readonly shared?: PostRow };

const visiblePosts = viewLookup<{ ids: readonly string[] }, PostRow>(
  { ids: 'uuid[]' },
  (viewer, { ids }) => sql`
    select p.id, ${cardOf(raw('p.author_id'))} as author, p.caption, p.visibility, to_json(p.hashtags) as hashtags,
      ${cardsOf(viewer, raw('p.mentioned_ids'))} as mentions, ${cardsOf(viewer, raw('p.tagged_ids'))} as tagged,
      ${reactionsTo(viewer, 'p')}, p.comment_count as "commentsCount", p.share_count as "sharesCount",
      exists (select from saves where post_id = p.id and member_id = ${viewer.id}) as "isSaved",
      ${controlColumns(viewer)}, ${POST_PLACEMENT} as "group",
      p.created_at as "createdAt", p.edited_at as "editedAt", p.shared_post_id as "sharedPostId",
      ${mediaCardsOf(raw('p.media_ids'))} as media, ${screeningStatusOf('p')} as screening, p.hidden,
      ${pollOf(viewer, raw('p.id'))} as poll, p.is_pinned as "isPinned", p.link_preview as "linkPreview"
    from posts p where p.id = any(${ids}) and ${canSeePost(viewer, 'p')}`,
);

async function postsById(view: View, ids: readonly string[]): Promise<Map<string, PostRow>> {
  const rows = ids.length === 0 ? [] : await visiblePosts(view, { ids });
  return new Map(rows.map((post) => [post.id, post]));
}

/** Those of the posts that the viewer may see, in the order given, each with what it shares. */
export async function loadPosts(view: View, ids: readonly string[]): Promise<FullPost[]> {
  const byId = await postsById(view, ids);
  const visible = ids.flatMap((id) => byId.get(id) ?? []);
  const originals = await postsById(
    view,
    visible.flatMap(({ sharedPostId }) => sharedPostId ?? []),
  );
  return visible.map((post) =>
    post.sharedPostId ? { ...post, shared: originals.get(post.sharedPostId) } : post,
  );
}

export async function loadPost(view: View, id: string): Promise<FullPost> {
  return found((await loadPosts(view, [id]))[0], 'Post');
}

export type PostFacts = Pick<
  Row<typeof posts>,
  'id' | 'author_id' | 'shared_post_id' | 'reaction_count' | 'comment_count' | 'share_count' | 'view_count'
> & { readonly can_comment: boolean };

const postFacts = viewLookup<{ id: string }, PostFacts>(
  { id: 'uuid' },
  (viewer, { id }) => sql`
    select id, author_id, shared_post_id, reaction_count, comment_count, share_count, view_count,
      ${canComment(viewer)} as can_comment
    from posts p where id = ${id} and ${canSeePost(viewer, 'p')}`,
);

export async function findPost(view: View, id: string): Promise<PostFacts | undefined> {
  return (await postFacts(view, { id }))[0];
}

export async function requirePost(view: View, id: string): Promise<PostFacts> {
  return found(await findPost(view, id), 'Post');
}

export const visibleAmong = viewLookup<{ ids: readonly string[] }, { id: string }>(
  { ids: 'uuid[]' },
  (viewer, { ids }) => sql`select id from posts p where id = any(${ids}) and ${canSeePost(viewer, 'p')}`,
);

export const unviewedAmong = viewLookup<{ ids: readonly string[] }, { postId: string; authorId: string }>(
  { ids: 'uuid[]' },
  (viewer, { ids }) => sql`
    select id as "postId", author_id as "authorId" from posts p
    where id = any(${ids}) and author_id <> ${viewer.id} and ${canSeePost(viewer, 'p')}
      and not exists (select from post_views where post_id = p.id and member_id = ${viewer.id})`,
);

/** A page of whichever posts `p` the query chooses, less those that the viewer may not see. */
export async function listPosts(
  view: View,
  paging: Paging,
  { from, ...order }: Omit<ListQuery, 'select'>,
  db: Queryable = view.db,
): Promise<Slice<FullPost>> {
  const visible = sql`${from} and ${canSeePost(viewerOf(view), 'p')}`;
  const page = await slice<{ id: string }>(db, paging, { select: sql`p.id`, from: visible, ...order });
  const ids = page.items.map(({ id }) => id);
  return { ...page, items: await loadPosts(view, ids) };
}

export const POST_ORDERS: Readonly<Record<string, readonly Sql[]>> = {
  createdAt: [sql`p.created_at`],
  reactions: [sql`p.reaction_count`],
  commentsCount: [sql`p.comment_count`],
};

/** Narrower than the audience rule: a post for friends only can be saved, but is not listed. */
export function listSavedPosts(view: View, paging: Paging): Promise<Slice<FullPost>> {
  return listPosts(view, paging, {
    from: sql`saves s join posts p on p.id = s.post_id
      where s.member_id = ${view.viewerId} and (p.author_id = s.member_id or p.visibility in ('Public', 'Group'))`,
    orderBy: [sql`s.ordinal`],
  });
}

/** Whom a post concerns, named as in its events. */
export interface PostReach {
  readonly postId: string;
  readonly authorId: string;
  readonly sharedPostId?: string | null;
  readonly mentionedIds: readonly string[];
  readonly taggedIds: readonly string[];
}

export const findPostReach = lookupOne<{ id: string }, PostReach & { isInGroup: boolean }>(
  { id: 'uuid' },
  ({ id }) => sql`
    select id as "postId", author_id as "authorId", shared_post_id as "sharedPostId",
      mentioned_ids as "mentionedIds", tagged_ids as "taggedIds", visibility = 'Group' as "isInGroup"
    from posts where id = ${id}`,
);

export const findAuthorTotals = lookupOne<{ memberId: string }, Row<typeof authorTotals>>(
  { memberId: 'uuid' },
  ({ memberId }) => sql`select * from author_totals where member_id = ${memberId}`,
);

export const findSave = lookupOne<{ postId: string; memberId: string }, object>(
  { postId: 'uuid', memberId: 'uuid' },
  ({ postId, memberId }) => sql`select from saves where post_id = ${postId} and member_id = ${memberId}`,
);
