import type { TargetType } from '../domain/moderation/targets.ts';
import { memberContent } from './accounts/members.ts';
import { blogContent } from './blogs/blogs.ts';
import { blogCommentContent } from './blogs/comments.ts';
import { messageContent } from './chat/messages.ts';
import type { Content } from './engine/content.ts';
import { eventContent } from './events/events.ts';
import { groupContent } from './groups/groups.ts';
import { commentContent } from './posts/comments.ts';
import { postContent } from './posts/posts.ts';
import { storyContent } from './stories.ts';

/** Every kind of thing that members write. A type that can be reported and is missing here does not compile. */
export const contents: Readonly<Record<TargetType, Content>> = {
  Comment: commentContent,
  Post: postContent,
  Story: storyContent,
  Message: messageContent,
  BlogComment: blogCommentContent,
  Blog: blogContent,
  Event: eventContent,
  Group: groupContent,
  Member: memberContent,
};
