import { findBlogCommentSubject, requireBlogComment } from '../../projections/blogs/comment-queries.ts';
import { findBlogSubject, requireBlog } from '../../projections/blogs/queries.ts';
import type { Targets } from '../moderation-target.ts';
import { discardBlog } from './blogs.ts';
import { discardBlogComment } from './comments.ts';

export const blogTargets: Targets = {
  Blog: { requireVisible: requireBlog, findSubject: findBlogSubject, discard: discardBlog },
  BlogComment: {
    requireVisible: requireBlogComment,
    findSubject: findBlogCommentSubject,
    discard: discardBlogComment,
  },
};
