import { found } from '../../domain/refusal.ts';
import { raw, sql } from '../../platform/postgres/database.ts';
import { cardOf, type MemberCard } from '../accounts/queries.ts';
import { canSeeInThread, type View, viewerOf, viewLookup } from '../audience.ts';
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
