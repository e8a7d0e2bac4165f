import { attentionGained } from '../../domain/stories/response.ts';
import { sql } from '../../platform/database.ts';
import type { Projection } from '../engine/projection.ts';
import type { Rows } from '../engine/rows.ts';
import { counter, table, uuid } from '../engine/table.ts';

/** How often one member has responded to another. */
const interactions = table({
  name: 'interactions',
  columns: { member_id: uuid, author_id: uuid, count: counter },
  key: ['member_id', 'author_id'],
});

function interact(rows: Rows, memberId: string, authorId: string, count: number): void {
  if (memberId !== authorId)
    rows.tally(interactions, { member_id: memberId, author_id: authorId }, { count });
}

export const feedProjection: Projection = {
  name: 'feed',
  version: 1,
  tables: [interactions],
  on: {
    ReactionAdded: ({ data }, rows) => interact(rows, data.memberId, data.authorId, data.replaces ? 0 : 1),
    ReactionRemoved: ({ data }, rows) => interact(rows, data.memberId, data.authorId, -1),
    StoryViewed: ({ data }, rows) => interact(rows, data.memberId, data.authorId, attentionGained(data)),
    StoryReacted: ({ data }, rows) => interact(rows, data.memberId, data.authorId, data.replaces ? 0 : 1),
    StoryReplied: ({ data }, rows) => interact(rows, data.memberId, data.authorId, 2),
    MemberDataPurged: ({ data }, rows) =>
      rows.run(sql`delete from interactions where member_id = ${data.memberId}`),
    CommentAdded: ({ data }, rows) => interact(rows, data.authorId, data.postAuthorId, 2),
  },
};
