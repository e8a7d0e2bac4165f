import { raw, type Sql, sql } from '../../platform/postgres/database.ts';

// What a viewer may see, but has asked not to be brought: in feeds, recommendations and notifications.

/** As in the audience rule, which builds on this file. */
type Viewer = Readonly<Record<'id' | 'now', Sql>>;

export function hasMuted(viewer: Viewer, memberId: Sql): Sql {
  return sql`exists (select from mutes mute where mute.member_id = ${viewer.id} and mute.other_id = ${memberId}
    and (mute.until is null or mute.until > ${viewer.now}))`;
}

/** Depends on the viewer alone, so Postgres asks it once, and spares most viewers the test beside it. */
const hasAnyIn = (viewer: Viewer, table: string): Sql =>
  sql`(select exists (select from ${raw(table)} own where own.member_id = ${viewer.id}))`;

function holdsMutedWord(viewer: Viewer, postId: Sql): Sql {
  const own = (column: string): Sql =>
    sql`(select ${raw(column)} from muted_words muted where muted.member_id = ${viewer.id})`;
  // The first test rules most posts out at one cost for any number of words. "||" has the keys unpacked only once.
  return sql`(${hasAnyIn(viewer, 'muted_words')} and coalesce((
    select bool_or(${own("keys || '{}'")} ?| said.words and array_to_string(said.words, ' ') like any(${own('patterns')}::text[]))
    from post_words said where said.post_id = ${postId}), false))`;
}

/** The post is not hidden by the viewer, and neither it nor what it shares is muted. Their own words are never muted. */
export function isWantedInFeed(viewer: Viewer, postAlias: string): Sql {
  const post = raw(postAlias);
  const sharedId = sql`${post}.shared_post_id`;
  const sharedAuthor = sql`(select original.author_id from posts original where original.id = ${sharedId})`;
  return sql`(not (${hasAnyIn(viewer, 'hidden_posts')} and exists (
      select from hidden_posts dropped where dropped.member_id = ${viewer.id} and dropped.post_id = ${post}.id))
    and (${post}.author_id = ${viewer.id} or not (
      (${hasAnyIn(viewer, 'mutes')} and (${hasMuted(viewer, sql`${post}.author_id`)}
        or (${sharedId} is not null and ${hasMuted(viewer, sharedAuthor)})))
      or ${holdsMutedWord(viewer, sql`${post}.id`)}
      or (${sharedId} is not null and ${holdsMutedWord(viewer, sharedId)}))))`;
}

/** Nobody can mute what the site itself has to say. */
export function isMutedNotification(viewer: Viewer, notificationAlias: string): Sql {
  const about = raw(notificationAlias);
  return sql`((${hasAnyIn(viewer, 'mutes')} and ${about}.type not in ('SecurityAlert', 'SystemAnnouncement')
      and ${hasMuted(viewer, sql`${about}.sender_id`)})
    or (${about}.type in ('PostMentioned', 'PostTagged', 'General', 'GroupPostCreated') and ${about}.sender_id is not null
      and ${about}.comment_id is null and ${holdsMutedWord(viewer, sql`${about}.post_id`)}))`;
}
