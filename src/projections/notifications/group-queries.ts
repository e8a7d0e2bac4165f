import { groupAlike } from '../../domain/notifications/grouping.ts';
import { raw, sql } from '../../platform/postgres/database.ts';
import { type View, viewLookup } from '../audience.ts';
import { canSeeMessage } from '../chat/audience.ts';
import { type Paging, requireCursorOfLength, type Slice } from '../paging.ts';
import { listInbox } from './inbox-queries.ts';
import type { NotificationRow } from './queries.ts';

export interface Subject {
  readonly excerpt: string | null;
  readonly mediaId: string | null;
}

export interface NotificationGroup extends Subject {
  /** Newest first. */
  readonly notifications: readonly [NotificationRow, ...NotificationRow[]];
}

/** Notifications are grouped this many at a time. Pages go through one such stretch, and then the next. */
const STRETCH = 500;
const EXCERPT_CHARACTERS = raw('140');

/** For notifications that the viewer is known to see, and with them their posts, comments and stories. */
const subjectsOf = viewLookup<{ ids: readonly string[] }, Subject & { id: string }>(
  { ids: 'uuid[]' },
  (viewer, { ids }) => sql`
    select n.id, left(coalesce(
        (select nullif(content, '') from comments where id = n.comment_id),
        (select nullif(caption, '') from posts where id = n.post_id),
        (select nullif(content, '') from messages m where id = n.message_id and ${canSeeMessage(viewer, 'm')}),
        (select coalesce(nullif(caption, ''), nullif(content, '')) from stories where id = n.story_id)
      ), ${EXCERPT_CHARACTERS}) as excerpt,
      (select id from media where status = 'Ready' and id = coalesce(
        (select media_ids[1] from posts where id = n.post_id), (select media_id from stories where id = n.story_id))) as "mediaId"
    from notifications n where n.id = any(${ids})`,
);

/** Newest first. A cursor holds the ordinal before which its stretch begins, and a place in that. */
export async function listGroups(view: View, paging: Paging): Promise<Slice<NotificationGroup>> {
  requireCursorOfLength(paging.cursor, 2);
  const [before, offset = paging.offset] = paging.cursor ?? [];
  const stretch = await listInbox(
    view,
    { includeExpired: false },
    {
      offset: 0,
      limit: STRETCH,
      sortBy: 'createdAt',
      sortOrder: 'desc',
      cursor: before === undefined ? undefined : [0, before],
    },
  );
  const groups = groupAlike(stretch.items);
  const end = offset + paging.limit;
  const page = groups.slice(offset, end);
  const subjects = await subjectsOf(view, { ids: page.map(([{ id }]) => id) });
  return {
    items: page.map((notifications) => {
      const { excerpt = null, mediaId = null } = subjects.find(({ id }) => id === notifications[0].id) ?? {};
      return { notifications, excerpt, mediaId };
    }),
    total: groups.length,
    next:
      end < groups.length
        ? [before ?? (stretch.mark ?? 0) + 1, end]
        : stretch.next && [stretch.next[1] ?? 0, 0],
  };
}
