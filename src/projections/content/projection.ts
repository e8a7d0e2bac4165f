import type { Projection } from '../engine/projection.ts';
import { commentHandlers } from './comments.ts';
import { postHandlers } from './posts.ts';
import { reactionHandlers } from './reactions.ts';
import { authorTotals, comments, posts, postViews, reactions, saves } from './tables.ts';

export const contentProjection: Projection = {
  name: 'content',
  version: 1,
  tables: [posts, comments, reactions, saves, postViews, authorTotals],
  on: { ...postHandlers, ...commentHandlers, ...reactionHandlers },
};
