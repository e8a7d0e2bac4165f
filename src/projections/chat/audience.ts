import { raw, type Sql, sql } from '../../platform/postgres/database.ts';
import { areFriends, canSeeMember, type Viewer } from '../audience.ts';
import type { HolderRule } from '../media/holder-rule.ts';
import { allows } from '../privacy/audience.ts';

/** The viewer's own seat, in a conversation that is open to them. A direct one is hidden with its other side. */
export function holdsSeat(viewer: Viewer, seatAlias: string): Sql {
  const seat = raw(seatAlias);
  return sql`(${seat}.member_id = ${viewer.id} and not ${seat}.has_left and ${canSeeMember(viewer, sql`${seat}.partner_id`)})`;
}

/** Someone who is in the conversation now, and whom the viewer may see. */
export function canSeeSeat(viewer: Viewer, seatAlias: string): Sql {
  const seat = raw(seatAlias);
  return sql`(not ${seat}.has_left and ${canSeeMember(viewer, sql`${seat}.member_id`)})`;
}

/** The seat's holder was written to by someone who is not their friend, and has neither accepted nor replied. */
export function isRequest(seatAlias: string): Sql {
  const seat = raw(seatAlias);
  return sql`(${seat}.partner_id is not null and ${seat}.sent_count = 0 and not ${seat}.accepted
    and not ${areFriends(sql`${seat}.member_id`, sql`${seat}.partner_id`)})`;
}

/** Whether the others may know how far the seat's holder has read. */
export function sendsReceipts(seatAlias: string): Sql {
  return sql`(not ${isRequest(seatAlias)} and ${allows(raw(`${seatAlias}.member_id`), 'sendReadReceipts')})`;
}

/** The message is the viewer's, or was sent to them where they still are, whatever blocks there have been since. */
export function isOwnOrReceived(viewer: Viewer, messageAlias: string): Sql {
  const message = raw(messageAlias);
  return sql`(${message}.sender_id = ${viewer.id} or (not ${message}.hidden and exists (
    select from conversation_seats own where own.conversation_id = ${message}.conversation_id
      and own.member_id = ${viewer.id} and not own.has_left and ${message}.sequence > own.joined_after)))`;
}

/** Neither unsent nor hidden by a moderator. */
export function stands(messageAlias: string): Sql {
  const message = raw(messageAlias);
  return sql`not (${message}.deleted or ${message}.hidden)`;
}

/** From a seat that the viewer is known to hold: they may know of the message, if only that it is gone. */
export function reachesSeat(viewer: Viewer, messageAlias: string, seatAlias: string): Sql {
  const message = raw(messageAlias);
  const seat = raw(seatAlias);
  return sql`(${message}.conversation_id = ${seat}.conversation_id and ${message}.sequence > ${seat}.joined_after
    and ${canSeeMember(viewer, sql`${message}.sender_id`)})`;
}

export function canKnowOfMessage(viewer: Viewer, messageAlias: string): Sql {
  // A scalar subquery, which the planner cannot turn round into a walk through the viewer's conversations.
  return sql`coalesce((
    select ${holdsSeat(viewer, 'own')} and ${reachesSeat(viewer, messageAlias, 'own')} from conversation_seats own
    where own.conversation_id = ${raw(messageAlias)}.conversation_id and own.member_id = ${viewer.id}), false)`;
}

export function canSeeMessage(viewer: Viewer, messageAlias: string): Sql {
  return sql`(${stands(messageAlias)} and ${canKnowOfMessage(viewer, messageAlias)})`;
}

export const canSeeMessageFile: HolderRule = (viewer, { id, itemId }) => sql`exists (
  select from messages m
  where m.id = ${itemId} and ${id} = any(m.media_ids) and ${canSeeMessage(viewer, 'm')})`;
