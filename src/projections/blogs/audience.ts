import { raw, type Sql, sql } from '../../platform/postgres/database.ts';
import { canSeeInThread, canSeeMember, type Viewer } from '../audience.ts';
import type { HolderRule } from '../media/holder-rule.ts';

/** Published, and not hidden by a moderator. Leaves aside who wrote it, so use it beside `canSeeBlog`. */
export function isPublishedBlog(blogAlias: string): Sql {
  const blog = raw(blogAlias);
  return sql`(${blog}.status = 'Published' and not ${blog}.hidden)`;
}

export function canSeeBlog(viewer: Viewer, blogAlias: string): Sql {
  const author = raw(`${blogAlias}.author_id`);
  return sql`(${author} = ${viewer.id} or (${isPublishedBlog(blogAlias)} and ${canSeeMember(viewer, author)}))`;
}

export function canSeeBlogComment(viewer: Viewer, commentAlias: string): Sql {
  return sql`(${canSeeInThread(viewer, commentAlias)} and (
    select ${canSeeBlog(viewer, 'subject')} from blogs subject where subject.id = ${raw(commentAlias)}.blog_id))`;
}

export const canSeeBlogFile: HolderRule = (viewer, { id, itemId }) => sql`exists (
  select from blogs b where b.id = ${itemId} and b.cover_id = ${id} and ${canSeeBlog(viewer, 'b')} and not b.hidden)`;
