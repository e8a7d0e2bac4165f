import { DEFAULTS, type Privacy } from '../../domain/privacy.ts';
import { raw, type Sql, sql } from '../../platform/postgres/database.ts';
import { areFriends, type Viewer } from '../audience.ts';

// What a member's privacy settings add to the audience rule. Use these beside `canSeeMember`.

type Switch = { [Name in keyof Privacy]: Privacy[Name] extends boolean ? Name : never }[keyof Privacy];
export type ReachSetting =
  'whoCanSendRequests' | 'whoCanMessage' | 'whoCanCall' | 'whoCanTag' | 'whoCanAddToChats';

function settingOf(memberId: Sql, name: keyof Privacy): Sql {
  return sql`coalesce((select choice.chosen ->> ${raw(`'${name}'`)} from privacy choice where choice.member_id = ${memberId}),
    ${raw(`'${DEFAULTS[name]}'`)})`;
}

export function allows(memberId: Sql, name: Switch): Sql {
  return sql`(${settingOf(memberId, name)} = 'true')`;
}

/** Whether the viewer is among those whom a choice of `Everyone`, `Friends` and so on admits. Its maker always is. */
export function isAdmitted(viewer: Viewer, memberId: Sql, choice: Sql, alsoAsFriend: Sql = sql`false`): Sql {
  const isFriend = areFriends(viewer.id, memberId);
  return sql`coalesce(${memberId} = ${viewer.id} or case ${choice}
    when 'Everyone' then true
    when 'Friends' then ${isFriend} or ${alsoAsFriend}
    when 'FriendsOfFriends' then ${isFriend} or exists (
      select from friendships mine where mine.member_id = ${viewer.id} and ${areFriends(memberId, raw('mine.friend_id'))})
    end, false)`;
}

/** The one rule for reaching a member. */
export function canReach(viewer: Viewer, memberId: Sql, setting: ReachSetting): Sql {
  const hasWritten = sql`exists (
    select from conversation_seats theirs
    where theirs.member_id = ${memberId} and theirs.partner_id = ${viewer.id} and theirs.sent_count > 0)`;
  return isAdmitted(
    viewer,
    memberId,
    settingOf(memberId, setting),
    setting === 'whoCanCall' ? hasWritten : undefined,
  );
}

export function canSeeFriendsOf(viewer: Viewer, memberId: Sql): Sql {
  return isAdmitted(viewer, memberId, settingOf(memberId, 'whoCanSeeFriends'));
}

/** Their friendships are then not told even by way of mutual friends, suggestions or webhooks. */
export function hidesFriends(memberId: Sql): Sql {
  return sql`(${settingOf(memberId, 'whoCanSeeFriends')} = 'OnlyMe')`;
}

/** In search and in suggestions. */
export function canDiscover(viewer: Viewer, memberId: Sql): Sql {
  return sql`(${allows(memberId, 'isDiscoverable')} or ${memberId} = ${viewer.id} or ${areFriends(viewer.id, memberId)})`;
}

/** Which of a member's details the viewer may be shown. */
export interface Shown {
  readonly about: boolean;
  readonly email: boolean;
  readonly presence: boolean;
}

export function shownOf(viewer: Viewer, memberId: Sql): Sql {
  const toFriends = (name: Switch): Sql =>
    sql`${areFriends(viewer.id, memberId)} and ${allows(memberId, name)}`;
  return sql`json_build_object('about', ${isAdmitted(viewer, memberId, settingOf(memberId, 'whoCanSeeAbout'))},
    'email', ${toFriends('showEmailToFriends')}, 'presence', ${toFriends('showOnlineStatus')})`;
}
