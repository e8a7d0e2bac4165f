import { found } from '../../domain/refusal.ts';
import { type Queryable, raw, sql } from '../../platform/database.ts';
import { canSeeInThread, type View, viewerOf, viewLookup } from '../audience.ts';
import { cardOf, type MemberCard } from '../members/queries.ts';
import { type FindSubject, subjectLookup } from '../moderation/subject-queries.ts';
import { type Paging, type Slice, slice } from '../paging.ts';
import { canSeeBlogComment } from './audience.ts';

export interface BlogCommentRow {
  readonly id: string;
  readonly blogId: string;
  readonly author: MemberCard;
  readonly content: string;
  readonly createdAt: string;
  readonly editedAt: string | null;
}

const commentColumns = sql`
  c.id, c.blog_id as "blogId", ${cardOf(raw('c.author_id'))} as author, c.content,
  c.created_at as "createdAt", c.edited_at as "editedAt"`;

const visibleComment = viewLookup<{ id: string }, BlogCommentRow>(
  { id: 'uuid' },
  (viewer, { id }) =>
    sql`select ${commentColumns} from blog_comments c where c.id = ${id} and ${canSeeBlogComment(viewer, 'c')}`,
);

export async function requireBlogComment(view: View, id: string): Promise<BlogCommentRow> {
  return found((await visibleComment(view, { id }))[0], 'Comment');
}

/** For a blog that the viewer is known to see. */
export function listBlogComments(view: View, blogId: string, paging: Paging): Promise<Slice<BlogCommentRow>> {
  return slice(view.db, paging, {
    select: commentColumns,
    from: sql`blog_comments c where c.blog_id = ${blogId} and ${canSeeInThread(viewerOf(view), 'c')}`,
    orderBy: [sql`c.ordinal`],
  });
}

export async function deletedBlogCommentIds(
  db: Queryable,
  column: 'id' | 'blog_id' | 'blog_author_id',
  value: string,
): Promise<string[]> {
  const rows = await db.query<{ id: string }>(
    sql`select id from blog_comments where ${raw(column)} = ${value} and deleted`,
  );
  return rows.map(({ id }) => id);
}

export const findBlogCommentSubject: FindSubject = subjectLookup(
  (id) => sql`
    select author_id as "ownerId", content as text, null as media, hidden as "isHidden"
    from blog_comments where id = ${id} and not deleted`,
);
