import type { Projection } from '../engine/projection.ts';
import { moderationHandlers } from '../moderation/columns.ts';
import { commentHandlers, setCommentHidden } from './comments.ts';
import { postHandlers, recountShare } from './posts.ts';
import { reactionHandlers } from './reactions.ts';
import { authorTotals, comments, posts, postViews, reactions, saves } from './tables.ts';

const postModeration = moderationHandlers({ Post: posts });

export const contentProjection: Projection = {
  name: 'content',
  version: 1,
  tables: [posts, comments, reactions, saves, postViews, authorTotals],
  on: {
    ...postHandlers,
    ...commentHandlers,
    ...reactionHandlers,
    ItemScreened(event, rows) {
      postModeration.ItemScreened?.(event, rows);
      if (event.data.targetType === 'Post') recountShare(rows, event.data.targetId);
    },
    ModeratorActed(event, rows) {
      const { targetType, targetId, action } = event.data;
      if (targetType !== 'Comment') postModeration.ModeratorActed?.(event, rows);
      else if (action === 'hide' || action === 'unhide') setCommentHidden(rows, targetId, action === 'hide');
      if (targetType === 'Post') recountShare(rows, targetId);
    },
  },
};
