import type { Quality, Reaction } from '../../domain/stories/response.ts';
import { QUALITIES } from '../../domain/stories/response.ts';
import type { NewStory, Privacy } from '../../domain/stories/story.ts';
import type { Sql } from '../../platform/postgres/database.ts';
import { sql } from '../../platform/postgres/database.ts';
import {
  bigint,
  counter,
  flag,
  integer,
  nullable,
  oneOf,
  table,
  text,
  timestamp,
  uuid,
  uuids,
} from '../engine/table.ts';
import { screenable } from '../moderation/columns.ts';

export const stories = table({
  name: 'stories',
  description: 'Stories, expired ones included. A deleted one has no row.',
  columns: {
    id: uuid,
    author_id: uuid,
    created_at: timestamp,
    expires_at: timestamp,
    ordinal: bigint,
    view_count: counter,
    attention: counter,
    reaction_count: counter,
    reply_count: counter,
    viewers_forgotten: flag,
    ...screenable,
    archived_at: nullable(timestamp),
    media_id: nullable(uuid),
    type: oneOf<NewStory['type']>(),
    privacy: oneOf<Privacy>(),
    allowed_ids: uuids,
    caption: text,
    content: text,
    background_color: nullable(text),
  },
  notes: {
    attention: 'The sum over its viewers of 0, 1 or 2, for a low, medium or high quality of view.',
    viewers_forgotten: 'Its rows in `story_responses` have gone, and its totals stay.',
    allowed_ids: 'Who may see it, if its privacy is `Custom`.',
  },
  key: ['id'],
  indexes: [
    '(author_id, expires_at)',
    '(expires_at) where archived_at is null',
    "(expires_at, privacy) where privacy = 'Custom'",
    '(archived_at) where not viewers_forgotten',
  ],
  owner: {
    column: 'author_id',
    purge: 'by events',
    exported: {
      as: 'stories',
      select: `id, type, privacy, allowed_ids, caption, content, background_color, media_id, created_at, archived_at`,
    },
  },
});

/** `change` returns responses, each with the `step` by which it is added to its story's counts. */
export const recountStories = (change: Sql): Sql => sql`
  with changed as (${change})
  update stories set view_count = view_count + step * (changed.viewed_at is not null)::int,
    attention = attention + step * coalesce(array_position(${QUALITIES}::text[], changed.quality) - 1, 0),
    reaction_count = reaction_count + step * (changed.reaction is not null)::int,
    reply_count = reply_count + step * changed.replies
  from changed where id = changed.story_id`;

export const storyResponses = table({
  name: 'story_responses',
  description: 'What each member did with a story. One may react or reply without having reported a view.',
  columns: {
    story_id: uuid,
    member_id: uuid,
    replies: counter,
    by_suspended: flag,
    viewed_at: nullable(timestamp),
    duration_seconds: nullable(integer),
    quality: nullable(oneOf<Quality>()),
    reaction: nullable(oneOf<Reaction>()),
  },
  notes: {
    replies: 'How many they sent.',
  },
  key: ['story_id', 'member_id'],
  indexes: ['(member_id)'],
  owner: {
    column: 'member_id',
    purge: (memberId) =>
      recountStories(sql`delete from story_responses where member_id = ${memberId}
        returning *, case when by_suspended then 0 else -1 end as step`),
    exported: { as: 'story-responses', select: 'story_id, viewed_at, duration_seconds, reaction' },
  },
});
