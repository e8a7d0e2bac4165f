import type { Role } from '../../domain/chat/group.ts';
import type { Ids } from '../../domain/chat/seat.ts';
import { sql } from '../../platform/postgres/database.ts';
import type { ProjectionHandlers } from '../engine/projection.ts';
import type { Rows } from '../engine/rows.ts';
import type { KeyOf } from '../engine/table.ts';
import type { Sequences } from './sequences.ts';
import { conversations, seats } from './tables.ts';

interface Moment {
  readonly time: string;
  readonly ordinal: number;
}

export const seatKey = ({ conversationId, memberId }: Ids): KeyOf<typeof seats> => ({
  conversation_id: conversationId,
  member_id: memberId,
});

/** Someone who comes back has a row already, whose counts go on. */
function seat(
  rows: Rows,
  sequences: Sequences,
  { time, ordinal }: Moment,
  ids: Ids,
  role: Role,
  partnerId?: string,
): void {
  const joined_after = sequences.lastSequence(ids.conversationId);
  const place = { role, joined_at: time, ordinal, has_left: false };
  rows.tally(seats, { ...seatKey(ids), ...place, partner_id: partnerId }, {});
  rows.patch(seats, seatKey(ids), { ...place, joined_after, cleared: false, archived_after: null });
  sequences.setSeated(ids.conversationId, ids.memberId, true);
}

/** A direct conversation begins with whichever of its messages is first in the log. */
export function openDirect(
  rows: Rows,
  sequences: Sequences,
  moment: Moment,
  ids: Ids,
  partnerId: string,
): void {
  if (sequences.lastSequence(ids.conversationId) > 0) return;
  rows.put(conversations, { id: ids.conversationId, type: 'direct', created_at: moment.time });
  seat(rows, sequences, moment, ids, 'Member', partnerId);
  seat(rows, sequences, moment, { ...ids, memberId: partnerId }, 'Member', ids.memberId);
}

export const conversationHandlers = (sequences: Sequences): ProjectionHandlers => ({
  GroupCreated(event, rows) {
    const { conversationId, byId, memberIds, name } = event.data;
    rows.put(conversations, {
      id: conversationId,
      type: 'group',
      name,
      named_by: byId,
      created_at: event.time,
    });
    seat(rows, sequences, event, { conversationId, memberId: byId }, 'Owner');
    for (const memberId of memberIds) seat(rows, sequences, event, { conversationId, memberId }, 'Member');
  },
  GroupRenamed: ({ data }, rows) =>
    rows.patch(conversations, { id: data.conversationId }, { name: data.name ?? null, named_by: data.byId }),
  GroupMembersAdded(event, rows) {
    const { conversationId, memberIds } = event.data;
    for (const memberId of memberIds) seat(rows, sequences, event, { conversationId, memberId }, 'Member');
  },
  GroupMemberRemoved({ data }, rows) {
    rows.patch(seats, seatKey(data), { has_left: true });
    sequences.setSeated(data.conversationId, data.memberId, false);
  },
  GroupRoleChanged: ({ data }, rows) => rows.patch(seats, seatKey(data), { role: data.role }),
  ConversationRead: ({ data }, rows) => rows.patch(seats, seatKey(data), { read_sequence: data.sequence }),
  MessageRequestAccepted: ({ data }, rows) => rows.patch(seats, seatKey(data), { accepted: true }),
  ConversationArchived: ({ data }, rows) =>
    rows.patch(seats, seatKey(data), { archived_after: data.sequence }),
  ConversationUnarchived: ({ data }, rows) => rows.patch(seats, seatKey(data), { archived_after: null }),
  ConversationCleared({ data: { conversationId, memberId, sequence } }, rows) {
    rows.run(sql`
      update conversation_seats set joined_after = greatest(joined_after, ${sequence}), cleared = true, archived_after = null
      where conversation_id = ${conversationId} and member_id = ${memberId}`);
  },
  ConversationMuteChanged: ({ data }, rows) => rows.patch(seats, seatKey(data), { muted: data.isMuted }),
});
