import { blogCommentContent, discardBlogComment } from '../commands/blogs/comments.ts';
import { discardMedia } from '../commands/media.ts';
import { notify } from '../commands/notifications.ts';
import type { Reactor, ReactorHandlers } from './engine/reactor.ts';
import type { Work } from './engine/work.ts';

const handlers: ReactorHandlers = {
  BlogWritten: ({ data: { replacesCoverId } }, command) =>
    replacesCoverId && discardMedia(command, replacesCoverId),
  async BlogCommentAdded({ data: { commentId, authorId, blogId, blogAuthorId } }, command) {
    // It may have arrived just after its blog had gone.
    if (!(await blogCommentContent.findSubject(command.services.db, { id: commentId })))
      return discardBlogComment(command, commentId);
    const context = { kind: 'blogComment', blogId, blogCommentId: commentId };
    await notify(command, { type: 'General', memberId: blogAuthorId, senderId: authorId, context });
  },
};

const blogReactor: Reactor = {
  name: 'blogs',
  on: [handlers],
};

export const blogWork: Work = { reactors: [blogReactor] };
