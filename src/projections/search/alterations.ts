import type { Numbered, Projection, ProjectionHandlers } from '../engine/projection.ts';
import type { Rows } from '../engine/rows.ts';
import { alteredPosts } from './tables.ts';

const alter = (rows: Rows, { ordinal }: Numbered, postId: string): void =>
  rows.put(alteredPosts, { post_id: postId, ordinal });

const handlers: ProjectionHandlers = {
  PostEdited: (event, rows) => alter(rows, event, event.data.postId),
  PostDeleted: (event, rows) => alter(rows, event, event.data.postId),
  ItemScreened(event, rows) {
    const { targetType, targetId, approved } = event.data;
    if (targetType === 'Post' && !approved) alter(rows, event, targetId);
  },
  ModeratorActed(event, rows) {
    if (event.data.targetType === 'Post') alter(rows, event, event.data.targetId);
  },
};

/** Part of the core, so that a search can tell which of the index's copies are out of date, however far it trails. */
export const alterationsProjection: Projection = {
  name: 'alterations',
  version: 1,
  tables: [alteredPosts],
  on: [handlers],
};
