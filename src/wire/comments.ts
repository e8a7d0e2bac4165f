import { z } from 'zod';
import { REACTIONS } from '../domain/posts/reaction.ts';
import type { ThreadRow } from '../projections/posts/comment-queries.ts';
import { presentUser, presentUsers, UserSummary } from './accounts.ts';
import type { ViewContext } from './context.ts';
import { id, timestamp } from './fields.ts';
import { Media, presentAllMedia } from './media.ts';
import { presentCounts, ReactionCounts, UserReaction } from './reactions.ts';

export const Comment = z
  .object({
    id,
    postId: id,
    parentCommentId: id.nullable(),
    isDeleted: z
      .boolean()
      .meta({ description: 'A placeholder, which keeps its replies in place and has no author or text.' }),
    author: UserSummary.nullable(),
    content: z.string(),
    media: z.array(Media),
    mentions: z.array(UserSummary),
    reactions: ReactionCounts,
    userReaction: UserReaction,
    repliesCount: z.int(),
    createdAt: timestamp,
    editedAt: timestamp.nullable(),
  })
  .meta({ id: 'Comment' });

const BLANK = {
  author: null,
  content: '',
  media: [],
  mentions: [],
  reactions: presentCounts({ reactionCounts: REACTIONS.map(() => 0), userReaction: null }),
  userReaction: null,
  editedAt: null,
};

export function presentComment(context: ViewContext, comment: ThreadRow): z.output<typeof Comment> {
  if (comment.isDeleted) {
    const { id, postId, parentCommentId, repliesCount, createdAt } = comment;
    return { id, postId, parentCommentId, repliesCount, createdAt, isDeleted: true, ...BLANK };
  }
  const { author, mentions, reactionCounts: _, ...plain } = comment;
  return {
    ...plain,
    author: presentUser(context, author),
    mentions: presentUsers(context, mentions),
    media: presentAllMedia(context, comment.media),
    reactions: presentCounts(comment),
  };
}
