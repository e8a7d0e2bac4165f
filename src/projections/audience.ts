import { type Database, raw, type Sql, sql } from '../platform/postgres/database.ts';
import { type LookupOptions, lookup } from '../platform/postgres/lookup.ts';
import { isNotWithdrawn } from './announcements/audience.ts';
import { canHearFromGroup, canReadGroup, canReadGroupPost } from './groups/audience.ts';
import { isMutedNotification } from './mutes/audience.ts';
import { stillHolds } from './notifications/audience.ts';

/** The read models as one member, or nobody in particular, may see them at one moment. */
export interface View {
  readonly db: Database;
  readonly viewerId: string | null;
  readonly now: Date;
}

/** A view, as SQL expressions. */
export interface Viewer {
  readonly id: Sql;
  readonly now: Sql;
}

export function viewerOf({ viewerId, now }: View): Viewer {
  return { id: sql`${viewerId}::uuid`, now: sql`${now}::timestamptz` };
}

export type ViewLookup<Key, Row> = (view: View, key: Key, options?: LookupOptions) => Promise<Row[]>;

/** A `lookup` that is given the viewer beside its key. */
export function viewLookup<Key extends object, Row extends object>(
  keyTypes: Record<keyof Key, string>,
  select: (viewer: Viewer, asked: Record<keyof Key, Sql>) => Sql,
): ViewLookup<Key, Row> {
  type Asked = Key & Pick<View, 'viewerId' | 'now'>;
  const types = { ...keyTypes, viewerId: 'uuid', now: 'timestamptz' } as Record<keyof Asked, string>;
  const find = lookup<Asked, Row>(types, (asked) => select({ id: asked.viewerId, now: asked.now }, asked));
  return ({ db, viewerId, now }, key, options) => find(db, Object.assign({ viewerId, now }, key), options);
}

// The audience rule. Every read puts these conditions in its "where", before any limit or count.
// A string parameter is the alias of a row in the caller's query.

export function areFriends(memberId: Sql, otherId: Sql): Sql {
  return sql`exists (select from friendships friendship where friendship.member_id = ${memberId} and friendship.friend_id = ${otherId})`;
}

/** Neither has blocked the other, and the member is neither suspended nor gone. */
export function canSeeMember(viewer: Viewer, memberId: Sql): Sql {
  return sql`(not exists (select from blocks block where block.member_id = ${viewer.id} and block.other_id = ${memberId})
    and not exists (select from members member where member.id = ${memberId} and member.suspended))`;
}

/**
 * How many of some `rows` name a member whom the viewer may see, given a stored counter of them all. Of a long
 * list it subtracts the few for whom `canSeeMember` fails, so the two must change together.
 */
export function countSeenMembers(viewer: Viewer, rows: Sql, memberId: Sql, stored: Sql): Sql {
  const suspended = sql`select id from members where suspended`;
  const unseen = sql`select other_id as id from blocks where member_id = ${viewer.id} union ${suspended}`;
  return sql`(
    select case when size > 25 and not exists (${suspended} offset size)
      then size - (select coalesce(sum((select count(*) from ${rows} and ${memberId} = unseen.id)), 0)::bigint from (${unseen}) unseen)
      else (select count(*) from ${rows} and ${canSeeMember(viewer, memberId)}) end
    from (select coalesce(${stored}, 0) as size offset 0) counter)`;
}

export function screeningStatusOf(itemAlias: string): Sql {
  const item = raw(itemAlias);
  return sql`case when not ${item}.held or ${item}.approved_revision = ${item}.revision then 'Approved'
    when ${item}.rejected_revision = ${item}.revision then 'Rejected' else 'Pending' end`;
}

/** Screening and moderators both let the item be. */
export function isCleared(itemAlias: string): Sql {
  const item = raw(itemAlias);
  return sql`(not ${item}.hidden and (not ${item}.held or ${item}.approved_revision = ${item}.revision))`;
}

export function isTakenDown(itemAlias: string): Sql {
  return sql`(${raw(itemAlias)}.hidden or ${screeningStatusOf(itemAlias)} = 'Rejected')`;
}

interface Known {
  /** The caller has found the post among the approved ones of a group that the viewer reads. */
  readonly isInReadGroup?: boolean;
}

/** Leaves aside what the post shares. */
export function isInAudienceOf(viewer: Viewer, postAlias: string, { isInReadGroup }: Known = {}): Sql {
  const post = raw(postAlias);
  const author = sql`${post}.author_id`;
  return sql`((${author} = ${viewer.id} or (${isCleared(postAlias)}
      and (${post}.visibility in ('Public', 'Group') or (${post}.visibility = 'Friends' and ${areFriends(viewer.id, author)}))
      and ${canSeeMember(viewer, author)}))
    and (${post}.visibility <> 'Group' or ${isInReadGroup ? sql`true` : canReadGroupPost(viewer, sql`${post}.id`)}))`;
}

/** A share is seen only by those who may see the original too, and by its own author. */
export function canSeePost(viewer: Viewer, postAlias: string, known?: Known): Sql {
  const post = raw(postAlias);
  return sql`(${isInAudienceOf(viewer, postAlias, known)} and (
    ${post}.shared_post_id is null or ${post}.author_id = ${viewer.id} or (
      select ${isInAudienceOf(viewer, 'original')} from posts original where original.id = ${post}.shared_post_id)))`;
}

export function canSeePostWithId(viewer: Viewer, postId: Sql): Sql {
  return sql`(select ${canSeePost(viewer, 'subject')} from posts subject where subject.id = ${postId})`;
}

/** For a comment on a post that the viewer is known to see. */
export function canSeeInThread(viewer: Viewer, commentAlias: string): Sql {
  const comment = raw(commentAlias);
  return sql`(not ${comment}.deleted and not ${comment}.hidden and ${canSeeMember(viewer, sql`${comment}.author_id`)})`;
}

export function canSeeComment(viewer: Viewer, commentAlias: string): Sql {
  return sql`(${canSeeInThread(viewer, commentAlias)} and ${canSeePostWithId(viewer, raw(`${commentAlias}.post_id`))})`;
}

/** The comment is gone for everybody, and in no count: it was deleted or hidden, or its author is suspended. */
export function isRemovedComment(commentAlias: string): Sql {
  return raw(`(${commentAlias}.deleted or ${commentAlias}.hidden or ${commentAlias}.by_suspended)`);
}

/** A removed comment keeps its place for as long as the viewer can see a reply somewhere beneath it. */
export function isPlaceholder(viewer: Viewer, commentAlias: string): Sql {
  const comment = raw(commentAlias);
  const child = sql`reply.id, ${isRemovedComment('reply')} as is_removed, ${canSeeInThread(viewer, 'reply')} as is_seen`;
  return sql`(${isRemovedComment(commentAlias)} and exists (
    with recursive beneath as (
      select ${child} from comments reply where reply.parent_id = ${comment}.id
      union all
      select ${child} from beneath join comments reply on reply.parent_id = beneath.id where beneath.is_removed)
    select from beneath where is_seen))`;
}

/** For comments: the viewer wrote one, or else the item in `table` that it is on and no moderator has hidden it. */
export function isOwnOrOnOwn(
  table: string,
  column: string,
  canSeeSubject?: (viewer: Viewer, alias: string) => Sql,
): (viewer: Viewer, commentAlias: string) => Sql {
  return (viewer, commentAlias) => {
    const comment = raw(commentAlias);
    return sql`(${comment}.author_id = ${viewer.id} or (not ${comment}.hidden and exists (
      select from ${raw(table)} subject where subject.id = ${comment}.${raw(column)} and subject.author_id = ${viewer.id}
        and ${canSeeSubject?.(viewer, 'subject') ?? sql`true`})))`;
  };
}

export function isRunning(viewer: Viewer, storyAlias: string): Sql {
  const story = raw(storyAlias);
  return sql`(${story}.archived_at is null and ${story}.expires_at > ${viewer.now})`;
}

/** It is text, or its file is ready. */
export function isShowable(storyAlias: string): Sql {
  const mediaId = raw(`${storyAlias}.media_id`);
  return sql`(${mediaId} is null or exists (select from media shown where shown.id = ${mediaId} and shown.status = 'Ready'))`;
}

export function canSeeStory(viewer: Viewer, storyAlias: string): Sql {
  const story = raw(storyAlias);
  const author = sql`${story}.author_id`;
  return sql`(${author} = ${viewer.id} or (
    ${isRunning(viewer, storyAlias)} and ${isCleared(storyAlias)} and ${isShowable(storyAlias)}
    and case ${story}.privacy when 'Public' then true when 'Friends' then ${areFriends(viewer.id, author)}
      when 'Custom' then ${viewer.id} = any(${story}.allowed_ids) end
    and ${canSeeMember(viewer, author)}))`;
}

/** The lasting part of who may see an event. It leaves aside what staff have hidden or suspended for now. */
export function isEventMeantFor(viewer: Viewer, eventAlias: string): Sql {
  const event = raw(eventAlias);
  const host = sql`${event}.host_id`;
  const isInvited = sql`exists (
    select from event_invitations invitation where invitation.event_id = ${event}.id and invitation.member_id = ${viewer.id}
      and invitation.by_id = ${host} offset 0)`;
  return sql`(not exists (select from blocks block where block.member_id = ${viewer.id} and block.other_id = ${host})
    and case ${event}.visibility when 'Public' then true when 'Group' then ${canReadGroup(viewer, sql`${event}.group_id`)}
      else ${host} = ${viewer.id} or ${isInvited} or (${event}.visibility = 'Friends' and ${areFriends(viewer.id, host)}) end)`;
}

/** When a host has closed their account, those who had responded still see what is left of the event. */
export function canSeeEvent(viewer: Viewer, eventAlias: string): Sql {
  const event = raw(eventAlias);
  return sql`(${viewer.id} is not null and (not ${event}.hidden or ${event}.host_id = ${viewer.id}) and (
    select case when host.closed
      then exists (select from event_responses given where given.event_id = ${event}.id and given.member_id = ${viewer.id} offset 0)
        and (${event}.group_id is null or ${canReadGroup(viewer, sql`${event}.group_id`)})
      else not host.suspended and ${isEventMeantFor(viewer, eventAlias)} end
    from members host where host.id = ${event}.host_id))`;
}

/** Whether the viewer may know of a notification's sender and of everything that it is about, which is still so and not muted. */
export function canSeeSubjectOf(viewer: Viewer, notificationAlias: string): Sql {
  const about = raw(notificationAlias);
  const [groupId, eventId] = [
    sql`(${about}.context ->> 'groupId')::uuid`,
    // A ticket's notification has one too, which names an event of the log.
    sql`case when not ${about}.context ? 'ticketId' then (${about}.context ->> 'eventId')::uuid end`,
  ];
  return sql`(${canSeeMember(viewer, sql`${about}.sender_id`)}
    and (${groupId} is null or ${canHearFromGroup(viewer, groupId)})
    and (${eventId} is null or (
      select ${canSeeEvent(viewer, 'planned')} from calendar_events planned where planned.id = ${eventId}))
    and not ${isMutedNotification(viewer, notificationAlias)} and ${stillHolds(viewer.id, notificationAlias)}
    and (${about}.post_id is null or ${canSeePostWithId(viewer, sql`${about}.post_id`)})
    and (${about}.story_id is null or (
      select ${canSeeStory(viewer, 'story')} from stories story where story.id = ${about}.story_id))
    and (${about}.comment_id is null or (
      select ${canSeeInThread(viewer, 'comment')} from comments comment where comment.id = ${about}.comment_id))
    and (${about}.message_id is null or (
      select not (message.deleted or message.hidden) from messages message where message.id = ${about}.message_id)))`;
}

/** Counts of these are remembered. `notifications/audience-changes.ts` lists the events that cannot change the answer. */
export function canSeeNotification(viewer: Viewer, notificationAlias: string): Sql {
  const notification = raw(notificationAlias);
  const blogCommentId = sql`(${notification}.context ->> 'blogCommentId')::uuid`;
  return sql`(${notification}.member_id = ${viewer.id} and not ${notification}.deleted
    and ${isNotWithdrawn(notificationAlias)} and ${canSeeSubjectOf(viewer, notificationAlias)}
    and (${notification}.type <> 'General' or ${blogCommentId} is null or (
      select ${canSeeInThread(viewer, 'comment')} from blog_comments comment where comment.id = ${blogCommentId})))`;
}
