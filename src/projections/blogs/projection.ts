import { retitled } from '../../domain/blogs/slug.ts';
import { canonicalTag } from '../../domain/posts/tags.ts';
import { type Sql, sql } from '../../platform/postgres/database.ts';
import type { Projection, ProjectionHandlers } from '../engine/projection.ts';
import { moderationHandlers } from '../moderation/columns.ts';
import { blogComments, blogs } from './tables.ts';

const emptyComments = (chosen: Sql): Sql =>
  sql`update blog_comments set deleted = true, content = '' where ${chosen}`;

const handlers: ProjectionHandlers = {
  BlogWritten({ data, time, ordinal, revision }, rows) {
    const { blogId: id, title = '', slug = '', summary = '', content = '', tags = [] } = data;
    const version = {
      status: data.status,
      published_at: data.publishedAt ?? null,
      cover_id: data.coverId ?? null,
      updated_at: time,
      logged_slug: slug,
      title,
      summary,
      tags,
      canonical_tags: tags.map(canonicalTag),
      content,
    };
    const address = { slug: slug && retitled(slug, title) };
    const wasPublished = data.publishedAt !== undefined && data.publishedAt !== time;
    if (revision > 0) rows.patch(blogs, { id }, wasPublished ? version : { ...version, ...address });
    else rows.put(blogs, { id, author_id: data.authorId, created_at: time, ordinal, ...version, ...address });
  },
  BlogDeleted({ data: { blogId } }, rows) {
    rows.remove(blogs, { id: blogId });
    rows.run(emptyComments(sql`blog_id = ${blogId}`));
  },
  BlogCommentAdded({ data, time, ordinal }, rows) {
    rows.put(blogComments, {
      id: data.commentId,
      blog_id: data.blogId,
      author_id: data.authorId,
      blog_author_id: data.blogAuthorId,
      content: data.content ?? '',
      created_at: time,
      ordinal,
    });
    rows.increment(blogs, { id: data.blogId }, { comments_added: 1 });
    // A comment can arrive just after its blog has gone.
    rows.run(
      emptyComments(sql`id = ${data.commentId} and not exists (select from blogs where id = ${data.blogId})`),
    );
  },
  BlogCommentEdited({ data, time }, rows) {
    rows.run(sql`
        update blog_comments set content = ${data.content ?? ''}, edited_at = ${time}
        where id = ${data.commentId} and not deleted`);
  },
  BlogCommentDeleted: ({ data }, rows) =>
    rows.patch(blogComments, { id: data.commentId }, { deleted: true, content: '' }),
};

export const blogsProjection: Projection = {
  name: 'blogs',
  version: 2,
  tables: [blogs, blogComments],
  on: [handlers, moderationHandlers({ Blog: blogs, BlogComment: blogComments })],
};
