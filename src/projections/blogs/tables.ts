import type { Status } from '../../domain/blogs/blog.ts';
import {
  bigint,
  counter,
  flag,
  nullable,
  oneOf,
  table,
  text,
  texts,
  timestamp,
  uuid,
} from '../engine/table.ts';
import { hideable } from '../moderation/columns.ts';

export const blogs = table({
  name: 'blogs',
  description: 'Blog articles, drafts included. A deleted one has no row.',
  columns: {
    id: uuid,
    author_id: uuid,
    created_at: timestamp,
    updated_at: timestamp,
    ordinal: bigint,
    comments_added: counter,
    ...hideable,
    status: oneOf<Status>(),
    published_at: nullable(timestamp),
    cover_id: nullable(uuid),
    slug: text,
    logged_slug: text,
    title: text,
    summary: text,
    tags: texts,
    canonical_tags: texts,
    content: text,
  },
  notes: {
    comments_added: 'With those that have since been deleted or hidden.',
    logged_slug:
      "The slug of a draft's first title, which format 1 logged. It is never shown, but links to it still lead here.",
    canonical_tags: 'The tags as they are compared.',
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

export const blogComments = table({
  name: 'blog_comments',
  description:
    'Comments on blogs. A deleted one leaves a row without text, which tells what keys to destroy.',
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
  indexes: [
    '(blog_id, ordinal)',
    '(blog_id) where deleted or hidden',
    '(author_id, blog_id)',
    '(blog_author_id)',
  ],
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
