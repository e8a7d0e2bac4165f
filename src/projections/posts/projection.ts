import type { Projection, ProjectionHandlers } from '../engine/projection.ts';
import { moderationHandlers } from '../moderation/columns.ts';
import { onSuspension } from '../moderation/suspensions.ts';
import { commentHandlers, setCommentHidden } from './comments.ts';
import { controlHandlers } from './controls.ts';
import { postHandlers, recountShare } from './posts.ts';
import { reactionHandlers } from './reactions.ts';
import { recountFor } from './suspensions.ts';
import {
  authorTotals,
  commentRules,
  comments,
  posts,
  postViews,
  reactions,
  removedTags,
  saves,
  subscriptions,
} from './tables.ts';

const afterModeration: ProjectionHandlers = {
  ItemScreened({ data: { targetType, targetId } }, rows) {
    if (targetType === 'Post') recountShare(rows, targetId);
  },
  ModeratorActed({ data: { targetType, targetId, action } }, rows) {
    if (action !== 'hide' && action !== 'unhide') return;
    if (targetType === 'Comment') setCommentHidden(rows, targetId, action === 'hide');
    if (targetType === 'Post') recountShare(rows, targetId);
  },
};

export const postsProjection: Projection = {
  name: 'content',
  version: 1,
  tables: [
    posts,
    comments,
    reactions,
    saves,
    postViews,
    commentRules,
    removedTags,
    subscriptions,
    authorTotals,
  ],
  on: [
    postHandlers,
    commentHandlers,
    reactionHandlers,
    controlHandlers,
    moderationHandlers({ Post: posts }),
    afterModeration,
    onSuspension(recountFor),
  ],
};
