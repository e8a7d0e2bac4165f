import type { Status } from '../../domain/blogs/blog.ts';
import { canonicalSlug } from '../../domain/blogs/slug.ts';
import { canonicalTag } from '../../domain/posts/tags.ts';
import { found } from '../../domain/refusal.ts';
import { empty, type Queryable, raw, type Sql, sql } from '../../platform/postgres/database.ts';
import { cardOf, type MemberCard } from '../accounts/queries.ts';
import { countSeenMembers, type View, type Viewer, viewerOf, viewLookup } from '../audience.ts';
import { type MediaCard, mediaCardsOf } from '../media/card-queries.ts';
import { type ListQuery, type Paging, type Slice, slice } from '../paging.ts';
import { canSeeBlog, isPublishedBlog } from './audience.ts';

/** All of a blog but its content. */
export interface BlogRow {
  readonly id: string;
  readonly author: MemberCard;
  readonly slug: string;
  readonly title: string;
  readonly summary: string;
  readonly tags: string[];
  readonly status: Status;
  readonly covers: MediaCard[] | null;
  readonly commentsCount: number;
  readonly createdAt: string;
  readonly updatedAt: string;
  readonly publishedAt: string | null;
  readonly hidden: boolean;
}

export type FullBlog = BlogRow & { readonly content: string };

const covers = mediaCardsOf(raw('array[b.cover_id]'));

const countComments = (viewer: Viewer): Sql =>
  countSeenMembers(
    viewer,
    sql`blog_comments c where c.blog_id = b.id and not (c.deleted or c.hidden)`,
    raw('c.author_id'),
    sql`b.comments_added - (select count(*) from blog_comments where blog_id = b.id and (deleted or hidden))`,
  );

function blogLookup<Key extends object, Row extends BlogRow>(
  keyTypes: Record<keyof Key, string>,
  chosen: (asked: Record<keyof Key, Sql>) => Sql,
  moreColumns: Sql = empty,
): (view: View, key: Key) => Promise<Row[]> {
  return viewLookup<Key, Row>(
    keyTypes,
    (viewer, asked) => sql`
      select b.id, ${cardOf(raw('b.author_id'))} as author, b.slug, b.title, b.summary, b.tags, b.status,
        ${covers} as covers, b.hidden,
        ${countComments(viewer)} as "commentsCount",
        b.created_at as "createdAt", b.updated_at as "updatedAt", b.published_at as "publishedAt" ${moreColumns}
      from blogs b where ${chosen(asked)} and ${canSeeBlog(viewer, 'b')}`,
  );
}

const withContent = sql`, b.content`;
const withIds = blogLookup<{ ids: readonly string[] }, BlogRow>(
  { ids: 'uuid[]' },
  ({ ids }) => sql`b.id = any(${ids})`,
);
const withId = blogLookup<{ id: string }, FullBlog>(
  { id: 'uuid' },
  ({ id }) => sql`b.id = ${id}`,
  withContent,
);
const withSlug = blogLookup<{ slug: string }, FullBlog>(
  { slug: 'text' },
  ({ slug }) =>
    sql`b.id = coalesce((select id from blogs where slug = ${slug} limit 1), (select id from blogs where logged_slug = ${slug} limit 1))`,
  withContent,
);

/** Those of the blogs that the viewer may see, in the order given. */
export async function loadBlogs(view: View, ids: readonly string[]): Promise<BlogRow[]> {
  const rows = ids.length === 0 ? [] : await withIds(view, { ids });
  const byId = new Map(rows.map((blog) => [blog.id, blog]));
  return ids.flatMap((id) => byId.get(id) ?? []);
}

export async function requireBlog(view: View, id: string): Promise<BlogRow> {
  return found((await loadBlogs(view, [id]))[0], 'Blog');
}

export async function readBlog(view: View, id: string): Promise<FullBlog> {
  return found((await withId(view, { id }))[0], 'Blog');
}

export async function readBlogBySlug(view: View, slug: string): Promise<FullBlog> {
  return found((await withSlug(view, { slug: canonicalSlug(slug) }))[0], 'Blog');
}

async function listBlogs(
  view: View,
  db: Queryable,
  paging: Paging,
  { from, orderBy }: Omit<ListQuery, 'select'>,
): Promise<Slice<BlogRow>> {
  const visible = sql`${from} and ${canSeeBlog(viewerOf(view), 'b')}`;
  const page = await slice<{ id: string }>(db, paging, { select: sql`b.id`, from: visible, orderBy });
  const ids = page.items.map(({ id }) => id);
  return { ...page, items: await loadBlogs(view, ids) };
}

export interface BlogChoice {
  readonly authorId?: string;
  readonly tag?: string;
}

export function listPublishedBlogs(
  view: View,
  { authorId, tag }: BlogChoice,
  paging: Paging,
): Promise<Slice<BlogRow>> {
  const byAuthor = authorId ? sql`and b.author_id = ${authorId}` : empty;
  const byTag = tag ? sql`and b.canonical_tags @> ${[canonicalTag(tag)]}::text[]` : empty;
  // The index of tags needs a bitmap scan, which prepared statements are denied.
  return listBlogs(view, tag ? view.db.adHoc : view.db, paging, {
    from: sql`blogs b where ${isPublishedBlog('b')} ${byAuthor} ${byTag}`,
    orderBy: [sql`b.published_at`, sql`b.ordinal`],
  });
}

export function listOwnBlogs(
  view: View,
  status: Status | undefined,
  paging: Paging,
): Promise<Slice<BlogRow>> {
  return listBlogs(view, view.db, paging, {
    from: sql`blogs b where b.author_id = ${view.viewerId} ${status ? sql`and b.status = ${status}` : empty}`,
    orderBy: [paging.sortBy === 'updatedAt' ? sql`b.updated_at` : sql`b.created_at`, sql`b.ordinal`],
  });
}
