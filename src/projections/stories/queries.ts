import type { ScreeningStatus } from '../../domain/moderation/moderation.ts';
import { found } from '../../domain/refusal.ts';
import type { Reaction } from '../../domain/stories/response.ts';
import { type Queryable, raw, type Sql, sql } from '../../platform/postgres/database.ts';
import { cardOf, type MemberCard } from '../accounts/queries.ts';
import {
  canSeeMember,
  canSeeStory,
  isRunning,
  screeningStatusOf,
  type View,
  type Viewer,
  viewerOf,
  viewLookup,
} from '../audience.ts';
import type { Row } from '../engine/table.ts';
import { type MediaCard, mediaCardFrom } from '../media/card-queries.ts';
import { type Paging, type Slice, slice } from '../paging.ts';
import type { stories, storyResponses } from './tables.ts';

export type StoryRow = Row<typeof stories> & {
  readonly author: MemberCard;
  readonly media: MediaCard | null;
  readonly screening: ScreeningStatus;
  readonly own_response: { readonly viewed: boolean; readonly reaction: Reaction | null } | null;
};

const storyColumns = (viewer: Viewer): Sql => sql`
  s.*, ${cardOf(raw('s.author_id'))} as author, ${screeningStatusOf('s')} as screening,
  (select ${mediaCardFrom('file')} from media file where file.id = s.media_id) as media,
  (select json_build_object('viewed', viewed_at is not null, 'reaction', reaction) from story_responses
    where story_id = s.id and member_id = ${viewer.id}) as own_response`;

export const findStories = viewLookup<{ ids: readonly string[] }, StoryRow>(
  { ids: 'uuid[]' },
  (viewer, { ids }) => sql`
    select ${storyColumns(viewer)} from stories s where s.id = any(${ids}) and ${canSeeStory(viewer, 's')}`,
);

export async function requireStory(view: View, id: string): Promise<StoryRow> {
  return found((await findStories(view, { ids: [id] }))[0], 'Story');
}

export type Listing = 'active' | 'history' | 'archived';

export function listStoriesBy(
  view: View,
  authorId: string,
  listing: Listing,
  paging: Paging,
): Promise<Slice<StoryRow>> {
  const viewer = viewerOf(view);
  // A story is over at its expiry, whether or not the hourly job has got to it.
  const conditions = {
    active: isRunning(viewer, 's'),
    archived: sql`not ${isRunning(viewer, 's')}`,
    history: sql`true`,
  };
  return slice(view.db, paging, {
    select: storyColumns(viewer),
    from: sql`stories s where s.author_id = ${authorId} and ${conditions[listing]} and ${canSeeStory(viewer, 's')}`,
    orderBy: [sql`s.created_at`, sql`s.ordinal`],
  });
}

/** Those of the members who have a running story that the viewer may see. */
export async function membersWithStories(view: View, memberIds: readonly string[]): Promise<Set<string>> {
  const viewer = viewerOf(view);
  const rows = await view.db.query<{ author_id: string }>(sql`
    select distinct author_id from stories s
    where s.author_id = any(${memberIds}) and ${isRunning(viewer, 's')} and ${canSeeStory(viewer, 's')}`);
  return new Set(rows.map(({ author_id }) => author_id));
}

export type ViewerRow = Row<typeof storyResponses> & { readonly member: MemberCard };

export function listViewers(view: View, storyId: string, paging: Paging): Promise<Slice<ViewerRow>> {
  return slice(view.db, paging, {
    select: sql`r.*, ${cardOf(raw('r.member_id'))} as member`,
    from: sql`story_responses r
      where r.story_id = ${storyId} and r.viewed_at is not null and ${canSeeMember(viewerOf(view), raw('r.member_id'))}`,
    orderBy: [sql`r.viewed_at`, sql`r.member_id`],
  });
}

async function idsFrom(db: Queryable, selection: Sql, limit: number): Promise<string[]> {
  return (await db.query<{ id: string }>(sql`${selection} limit ${limit}`)).map(({ id }) => id);
}

export function expiredStoryIds(db: Queryable, now: Date, limit: number): Promise<string[]> {
  return idsFrom(db, sql`select id from stories where archived_at is null and expires_at <= ${now}`, limit);
}

export function storyIdsWithOldViewers(
  db: Queryable,
  archivedBefore: Date,
  limit: number,
): Promise<string[]> {
  return idsFrom(
    db,
    sql`select id from stories where not viewers_forgotten and archived_at <= ${archivedBefore}`,
    limit,
  );
}

export function oldStoryMediaIds(db: Queryable, archivedBefore: Date, limit: number): Promise<string[]> {
  return idsFrom(
    db,
    sql`select f.id from stories s join media f on f.id = s.media_id where s.archived_at <= ${archivedBefore}`,
    limit,
  );
}
