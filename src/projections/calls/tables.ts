import type { CallStatus, CallType, ParticipantStatus } from '../../domain/calls/events.ts';
import { bigint, nullable, oneOf, table, timestamp, uuid } from '../engine/table.ts';

export const calls = table({
  name: 'calls',
  description: 'Audio and video calls.',
  columns: {
    id: uuid,
    caller_id: uuid,
    conversation_id: nullable(uuid),
    type: oneOf<CallType>(),
    status: oneOf<CallStatus>(),
    created_at: timestamp,
    rings_until: timestamp,
    lasts_until: timestamp,
    answered_at: nullable(timestamp),
    ended_at: nullable(timestamp),
  },
  notes: {
    status: 'The last one recorded. A call is also over once its deadline has passed.',
    rings_until: 'The deadline for an answer.',
    lasts_until: 'The deadline for its end.',
  },
  key: ['id'],
  owner: { column: 'caller_id', purge: 'by events', exported: false },
});

export const callParticipants = table({
  name: 'call_participants',
  description: 'A row for each member in a call, the caller included.',
  columns: { call_id: uuid, member_id: uuid, status: oneOf<ParticipantStatus>(), ordinal: bigint },
  key: ['call_id', 'member_id'],
  indexes: ['(member_id, ordinal)', "(member_id) where status in ('Ringing', 'Joined')"],
  owner: {
    column: 'member_id',
    purge: 'by events',
    exported: {
      as: 'calls',
      select: 'c.id, c.type, c.status, c.caller_id, c.created_at, c.answered_at, c.ended_at',
      join: 'calls c on c.id = call_id',
    },
  },
});
