import { attentionGained } from '../../domain/stories/response.ts';
import type { Projection, ProjectionHandlers } from '../engine/projection.ts';
import type { Rows } from '../engine/rows.ts';
import { interactions } from './tables.ts';

function interact(rows: Rows, memberId: string, authorId: string, count: number): void {
  if (memberId !== authorId)
    rows.tally(interactions, { member_id: memberId, author_id: authorId }, { count });
}

function responding<Data extends { memberId: string; authorId: string }>(
  weigh: (data: Data) => number,
): (event: { readonly data: Data }, rows: Rows) => void {
  return ({ data }, rows) => interact(rows, data.memberId, data.authorId, weigh(data));
}

const handlers: ProjectionHandlers = {
  ReactionAdded: responding(({ replaces }) => (replaces ? 0 : 1)),
  ReactionRemoved: responding(() => -1),
  StoryViewed: responding((view) => attentionGained(view)),
  StoryReacted: responding(({ replaces }) => (replaces ? 0 : 1)),
  StoryReplied: responding(() => 2),
  CommentAdded: ({ data }, rows) => interact(rows, data.authorId, data.postAuthorId, 2),
};

export const feedProjection: Projection = {
  name: 'feed',
  version: 2,
  tables: [interactions],
  on: [handlers],
};
