import { raw, type Sql, sql } from '../../platform/postgres/database.ts';
import { viewLookup } from '../audience.ts';
import { canSeeSeat } from './audience.ts';

// Where all of N members read a message, whatever each reading carries for every member costs N squared.

const LARGEST_SMALL_GROUP = raw('32');
const LATEST_MESSAGES = raw('10');

export function isLargeGroup(conversationId: Sql): Sql {
  return sql`exists (
    select from conversation_seats where conversation_id = ${conversationId} and not has_left offset ${LARGEST_SMALL_GROUP})`;
}

/** Who hears that the viewer has read so far. In a large group: they, and the writers of the last messages read. */
export const receiptAudience = viewLookup<{ conversationId: string; sequence: number }, { id: string }>(
  { conversationId: 'uuid', sequence: 'integer' },
  (viewer, { conversationId, sequence }) => sql`
    select recipient.id from unnest(case when ${isLargeGroup(conversationId)}
      then array(select ${viewer.id} union (
        select sender_id from messages where conversation_id = ${conversationId} and sequence <= ${sequence}
        order by sequence desc limit ${LATEST_MESSAGES}))
      else array(select member_id from conversation_seats where conversation_id = ${conversationId} and not has_left) end) recipient(id)
    where (select ${canSeeSeat(viewer, 'seat')} from conversation_seats seat
      where seat.conversation_id = ${conversationId} and seat.member_id = recipient.id)`,
);
