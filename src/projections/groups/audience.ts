import { rankOf } from '../../domain/groups/membership.ts';
import { raw, type Sql, sql } from '../../platform/postgres/database.ts';

// The groups' part of the audience rule. Each condition costs a few reads by key, whatever a group's size.

interface Viewer {
  readonly id: Sql;
}

export const MODERATOR_RANK: Sql = raw(String(rankOf('Moderator')));

export function statusIn(viewer: Viewer, groupId: Sql): Sql {
  return sql`coalesce((
    select status from memberships own where own.member_id = ${viewer.id} and own.group_id = ${groupId}), 'None')`;
}

/**
 * May know that it exists, and see its name, description and rules. A hidden group is left to its owner, and one
 * whose members are all suspended goes out of sight with them.
 */
export function canFindGroup(viewer: Viewer, groupAlias: string): Sql {
  const group = raw(groupAlias);
  return sql`(${viewer.id} is not null and ${group}.members_count > 0 and (not ${group}.hidden or ${group}.owner_id = ${viewer.id})
    and (${group}.privacy <> 'Secret' or ${statusIn(viewer, sql`${group}.id`)} in ('Member', 'Invited')))`;
}

/** May see its posts, events and members. */
export function canReadGroup(viewer: Viewer, groupId: Sql): Sql {
  return sql`coalesce((
    select ${viewer.id} is not null and not home.hidden and case ${statusIn(viewer, groupId)}
      when 'Member' then true when 'Banned' then false else home.privacy = 'Public' end
    from groups home where home.id = ${groupId}), false)`;
}

export function awaitsApproval(groupPostAlias: string): Sql {
  return raw(`${groupPostAlias}.held_revision > ${groupPostAlias}.approved_revision`);
}

/** It binds the post's author too. Until a post is approved, it is for them and the moderators. */
export function canReadGroupPost(viewer: Viewer, postId: Sql): Sql {
  return sql`coalesce((
    select ${viewer.id} is not null and not home.hidden
      and case own.status when 'Member' then true when 'Banned' then false else home.privacy = 'Public' end
      and (not ${awaitsApproval('placed')} or placed.author_id = ${viewer.id} or own.rank >= ${MODERATOR_RANK})
    from group_posts placed join groups home on home.id = placed.group_id
    left join memberships own on own.member_id = ${viewer.id} and own.group_id = placed.group_id
    where placed.post_id = ${postId}), false)`;
}

/** What a group has told a member goes out of sight when they no longer belong to it. */
export function canHearFromGroup(viewer: Viewer, groupId: Sql): Sql {
  return sql`(select not home.hidden and ${statusIn(viewer, groupId)} in ('Member', 'Invited')
    from groups home where home.id = ${groupId})`;
}
