import { discardMedia, discardMediaOf } from '../../commands/media.ts';
import { notify } from '../../commands/notifications.ts';
import { job } from '../../platform/job-queue.ts';
import { deletedBlogCommentIds } from '../../projections/blogs/comment-queries.ts';
import type { Reaction, Reactor } from '../engine/reactor.ts';
import { eraseKeys } from '../erasure.ts';
import type { Work } from '../work.ts';

function erase({ enqueue }: Reaction, ids: string[]): void {
  if (ids.length > 0) enqueue(job(eraseKeys, { ids }));
}

const blogReactor: Reactor = {
  name: 'blogs',
  on: {
    BlogWritten: ({ data: { replacesCoverId } }, reaction) =>
      replacesCoverId && discardMedia(reaction, replacesCoverId),
    async BlogDeleted({ data: { blogId } }, reaction) {
      erase(reaction, [blogId, ...(await deletedBlogCommentIds(reaction.services.db, 'blog_id', blogId))]);
      await discardMediaOf(reaction, blogId);
    },
    async BlogCommentAdded({ data: { commentId, authorId, blogId, blogAuthorId } }, reaction) {
      // It may have arrived just after its blog had gone.
      const gone = await deletedBlogCommentIds(reaction.services.db, 'id', commentId);
      if (gone.length > 0) return erase(reaction, gone);
      const context = { kind: 'blogComment', blogId, blogCommentId: commentId };
      await notify(reaction, { type: 'General', memberId: blogAuthorId, senderId: authorId, context });
    },
    BlogCommentDeleted: ({ data }, reaction) => erase(reaction, [data.commentId]),
    // The member's own keys go with their account. These belong to those who commented on their blogs.
    MemberDataPurged: async ({ data: { memberId } }, reaction) =>
      erase(reaction, await deletedBlogCommentIds(reaction.services.db, 'blog_author_id', memberId)),
  },
};

export const blogWork: Work = { reactors: [blogReactor] };
