import { groupAlike } from '../../domain/notifications/grouping.ts';
import { type Sql, sql } from '../../platform/postgres/database.ts';
import { beginningOf } from '../../platform/text/beginning.ts';
import { type View, type Viewer, viewLookup } from '../audience.ts';
import { canSeeMessage } from '../chat/audience.ts';
import { awaitsApproval, statusIn } from '../groups/audience.ts';
import { type Paging, requireCursorOfLength, type Slice } from '../paging.ts';
import { listInbox } from './inbox-queries.ts';
import type { NotificationRow } from './queries.ts';

export interface Subject {
  readonly excerpt: string | null;
  readonly mediaId: string | null;
  readonly isPending: boolean;
}

export interface NotificationGroup extends Subject {
  /** Newest first. */
  readonly notifications: readonly [NotificationRow, ...NotificationRow[]];
}

/** Notifications are grouped this many at a time. Pages go through one such stretch, and then the next. */
const STRETCH = 500;
const EXCERPT_CHARACTERS = 140;

/** Whether the notification `n` is a request or an invitation that still awaits an answer. */
function awaitsAnswer(viewer: Viewer): Sql {
  const groupId = sql`(n.context ->> 'groupId')::uuid`;
  return sql`coalesce(case coalesce(n.context ->> 'kind', n.type)
    when 'FriendRequest' then (select pending from friend_requests where id = (n.context ->> 'friendshipId')::integer)
    when 'GroupInvite' then ${statusIn(viewer, groupId)} = 'Invited'
    when 'groupJoinRequested' then ${statusIn({ id: sql`n.sender_id` }, groupId)} = 'Requested'
    when 'groupPostPending' then (select ${awaitsApproval('placed')} from group_posts placed where post_id = n.post_id)
    when 'EventInvite' then (
      select not cancelled and coalesce(ends_at, starts_at) > ${viewer.now}
        and not exists (select from event_responses where event_id = e.id and member_id = ${viewer.id})
      from calendar_events e where id = (n.context ->> 'eventId')::uuid)
    end, false)`;
}

/** For notifications that the viewer is known to see, and with them their posts, comments and stories. */
const subjectsOf = viewLookup<{ ids: readonly string[] }, Subject & { id: string }>(
  { ids: 'uuid[]' },
  (viewer, { ids }) => sql`
    select n.id, ${awaitsAnswer(viewer)} as "isPending", coalesce(
        (select nullif(content, '') from comments where id = n.comment_id),
        (select nullif(caption, '') from posts where id = n.post_id),
        (select nullif(content, '') from messages m where id = n.message_id and ${canSeeMessage(viewer, 'm')}),
        (select coalesce(nullif(caption, ''), nullif(content, '')) from stories where id = n.story_id)
      ) as excerpt,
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
      const {
        excerpt = null,
        mediaId = null,
        isPending = false,
      } = subjects.find(({ id }) => id === notifications[0].id) ?? {};
      return {
        notifications,
        excerpt: excerpt && beginningOf(excerpt, EXCERPT_CHARACTERS),
        mediaId,
        isPending,
      };
    }),
    total: groups.length,
    next:
      end < groups.length
        ? [before ?? (stretch.mark ?? 0) + 1, end]
        : stretch.next && [stretch.next[1] ?? 0, 0],
  };
}
