import { attentionGained, type Ids } from '../../domain/stories/response.ts';
import { sql } from '../../platform/postgres/database.ts';
import type { Projection, ProjectionHandlers } from '../engine/projection.ts';
import type { Rows } from '../engine/rows.ts';
import type { Row } from '../engine/table.ts';
import { moderationHandlers } from '../moderation/columns.ts';
import { markRowsOf, onSuspension, type Recount } from '../moderation/suspensions.ts';
import { recountStories, stories, storyResponses } from './tables.ts';

function respond(
  rows: Rows,
  { storyId, memberId }: Ids,
  response: Partial<Row<typeof storyResponses>>,
): void {
  const key = { story_id: storyId, member_id: memberId };
  rows.tally(storyResponses, key, {});
  rows.patch(storyResponses, key, response);
}

function dropResponses(rows: Rows, storyId: string): void {
  rows.run(sql`delete from story_responses where story_id = ${storyId}`);
}

const handlers: ProjectionHandlers = {
  StoryCreated({ data, time, ordinal, revision }, rows) {
    rows.put(stories, {
      id: data.storyId,
      author_id: data.authorId,
      type: data.type,
      privacy: data.privacy,
      allowed_ids: data.allowedIds,
      media_id: data.mediaId,
      caption: data.caption ?? '',
      content: data.content ?? '',
      background_color: data.backgroundColor,
      held: data.held,
      created_at: time,
      expires_at: data.expiresAt,
      ordinal,
      revision,
    });
  },
  StoryArchived: ({ data, time }, rows) => rows.patch(stories, { id: data.storyId }, { archived_at: time }),
  StoryViewersForgotten({ data }, rows) {
    rows.patch(stories, { id: data.storyId }, { viewers_forgotten: true });
    dropResponses(rows, data.storyId);
  },
  StoryDeleted({ data }, rows) {
    rows.remove(stories, { id: data.storyId });
    dropResponses(rows, data.storyId);
  },
  StoryViewed({ data, time }, rows) {
    const first = data.improves ? {} : { viewed_at: time };
    respond(rows, data, { duration_seconds: data.durationSeconds, quality: data.quality, ...first });
    rows.increment(
      stories,
      { id: data.storyId },
      { view_count: data.improves ? 0 : 1, attention: attentionGained(data) },
    );
  },
  StoryReacted({ data }, rows) {
    respond(rows, data, { reaction: data.reaction });
    if (!data.replaces) rows.increment(stories, { id: data.storyId }, { reaction_count: 1 });
  },
  StoryReplied({ data }, rows) {
    rows.tally(storyResponses, { story_id: data.storyId, member_id: data.memberId }, { replies: 1 });
    rows.increment(stories, { id: data.storyId }, { reply_count: 1 });
  },
};

const recountResponses: Recount = (rows, memberId, isSuspended) =>
  rows.run(recountStories(markRowsOf('story_responses', memberId, isSuspended)));

export const storiesProjection: Projection = {
  name: 'stories',
  version: 1,
  tables: [stories, storyResponses],
  on: [handlers, moderationHandlers({ Story: stories }), onSuspension(recountResponses)],
};
