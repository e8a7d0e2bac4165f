import type { Status } from '../../domain/blogs/blog.ts';
import { bigint, flag, nullable, oneOf, table, text, texts, timestamp, uuid } from '../engine/table.ts';
import { hideable } from '../moderation/columns.ts';

export const blogs = table({
  name: 'blogs',
  columns: {
    id: uuid,
    author_id: uuid,
    created_at: timestamp,
    updated_at: timestamp,
    ordinal: bigint,
    ...hideable,
    status: oneOf<Status>(),
    published_at: nullable(timestamp),
    cover_id: nullable(uuid),
    slug: text,
    // Format 1 logged the slug of a draft's first title. It is never shown, but links to it still lead here.
    logged_slug: text,
    title: text,
    summary: text,
    tags: texts,
    canonical_tags: texts,
    content: text,
  },
  key: ['id'],
  indexes: [
    '(slug)',
    '(logged_slug)',
    '(author_id)',
    '(ordinal)',
    "(published_at, ordinal) where status = 'Published'",
    'using gin (canonical_tags)',
  ],
  owner: {
    column: 'author_id',
    purge: 'delete',
    exported: {
      as: 'blogs',
      select: `id, status, slug, title, summary, tags, content, cover_id, created_at, published_at`,
    },
  },
});

/** A deleted comment leaves a row without text, which tells what keys to destroy. */
export const blogComments = table({
  name: 'blog_comments',
  columns: {
    id: uuid,
    blog_id: uuid,
    author_id: uuid,
    blog_author_id: uuid,
    created_at: timestamp,
    ordinal: bigint,
    deleted: flag,
    ...hideable,
    edited_at: nullable(timestamp),
    content: text,
  },
  key: ['id'],
  indexes: ['(blog_id, ordinal)', '(author_id)', '(blog_author_id)'],
  owner: [
    {
      column: 'author_id',
      purge: { set: `deleted = true, content = ''` },
      exported: { as: 'blog-comments', select: 'id, blog_id, content, created_at', where: 'not deleted' },
    },
    { column: 'blog_author_id', purge: { set: `deleted = true, content = ''` }, exported: false },
  ],
  deletedWith: ['blog_id', 'blog_author_id'],
});
