import {
  type Context,
  type Custom,
  guardingMessage,
  guardingPost,
  type NewNotification,
} from '../../domain/notifications/notification.ts';
import { DEFAULTS, type Preferences } from '../../domain/notifications/preferences.ts';
import { type NotificationType, rulesOf, type Status } from '../../domain/notifications/types.ts';
import { type Queryable, raw, type Sql, sql } from '../../platform/postgres/database.ts';
import { lookupOne } from '../../platform/postgres/lookup.ts';
import { cardOf, type MemberCard } from '../accounts/queries.ts';
import { announcedWording } from '../announcements/audience.ts';
import {
  canSeeNotification,
  canSeeSubjectOf,
  type View,
  type Viewer,
  viewerOf,
  viewLookup,
} from '../audience.ts';
import { currentContext } from './audience.ts';

export interface NotificationRow {
  readonly id: string;
  readonly member_id: string;
  readonly sender: MemberCard | null;
  readonly type: NotificationType;
  readonly status: Status;
  readonly context: Context;
  readonly custom: Custom | null;
  readonly subject_name: string | null;
  readonly is_persistent: boolean;
  readonly revision: number;
  readonly created_at: string;
  readonly read_at: string | null;
  readonly expires_at: string | null;
}

export const notificationColumns: Sql = sql`
  n.id, n.member_id, ${cardOf(raw('n.sender_id'))} as sender, n.type, n.status, ${currentContext('n')} as context,
  coalesce(n.custom, ${announcedWording('n')}) as custom,
  case when n.context ? 'groupId' then (select name from groups where id = (n.context ->> 'groupId')::uuid)
    when n.context ? 'eventId' then (select title from calendar_events where id = (n.context ->> 'eventId')::uuid) end as subject_name,
  n.is_persistent, n.revision, n.created_at, n.read_at, n.expires_at`;

export function inInbox(viewer: Viewer, includeExpired: Sql): Sql {
  return sql`(n.expires_at is null or n.expires_at > ${viewer.now} or ${includeExpired})
    and ${canSeeNotification(viewer, 'n')}`;
}

const ownNotification = viewLookup<{ id: string }, NotificationRow>(
  { id: 'uuid' },
  (viewer, { id }) => sql`
    select ${notificationColumns} from notifications n where n.id = ${id} and ${canSeeNotification(viewer, 'n')}`,
);

export async function findNotification(view: View, id: string): Promise<NotificationRow | undefined> {
  return (await ownNotification(view, { id }))[0];
}

export interface UnreadChoice {
  readonly includeExpired: boolean;
  /** Only those whose context holds these values. */
  readonly about?: Context;
  /** Only these. */
  readonly ids?: readonly string[];
}

export async function unreadIds(
  view: View,
  { includeExpired, about = {}, ids }: UnreadChoice,
  limit: number,
): Promise<string[]> {
  // Each order is that of the index which is to be used.
  const indexed = about.conversationId
    ? sql`and n.context ->> 'conversationId' = ${about.conversationId} order by n.ordinal`
    : sql`order by n.priority, n.ordinal`;
  const rows = await view.db.query<{ id: string }>(sql`
    select id from notifications n
    where n.status = 'Unread' and n.context @> ${about} and ${inInbox(viewerOf(view), sql`${includeExpired}`)}
    ${ids ? sql`and n.id = any(${ids}::uuid[])` : sql``} ${indexed} limit ${limit}`);
  return rows.map(({ id }) => id);
}

interface Proposal {
  readonly id: string;
  readonly type: NotificationType;
  readonly context: Context;
  readonly custom?: Custom;
  readonly preference?: string;
  readonly sender_id?: string;
  readonly post_id?: string;
  readonly comment_id?: string;
  readonly story_id?: string;
  readonly message_id?: string;
}

const welcome = viewLookup<Proposal, object>(
  {
    id: 'uuid',
    type: 'text',
    context: 'jsonb',
    custom: 'jsonb',
    preference: 'text',
    sender_id: 'uuid',
    post_id: 'uuid',
    comment_id: 'uuid',
    story_id: 'uuid',
    message_id: 'uuid',
  },
  (viewer, { id, preference }) => sql`
    select from preferences
    where member_id = ${viewer.id} and chosen -> ${preference} is distinct from 'false'
      and not exists (select from notifications where id = ${id}) and ${canSeeSubjectOf(viewer, 'asked')}`,
);

/** Whether the recipient wants this kind, may see what it is about, and has not had it already. */
export async function isWelcome(
  view: View,
  { notificationId, memberId, type, senderId, context, custom }: NewNotification,
): Promise<boolean> {
  const about = {
    sender_id: senderId,
    post_id: guardingPost(context),
    comment_id: context.commentId,
    story_id: context.storyId,
    message_id: guardingMessage(context),
  };
  const proposal = {
    id: notificationId,
    type,
    context,
    custom,
    preference: rulesOf(type).preference,
    ...about,
  };
  return (await welcome({ ...view, viewerId: memberId }, proposal)).length > 0;
}

const chosenPreferences = lookupOne<{ memberId: string }, { chosen: Partial<Preferences> }>(
  { memberId: 'uuid' },
  ({ memberId }) => sql`select chosen from preferences where member_id = ${memberId}`,
);

export async function preferencesOf(db: Queryable, memberId: string): Promise<Preferences> {
  return { ...DEFAULTS, ...(await chosenPreferences(db, { memberId }))?.chosen };
}
