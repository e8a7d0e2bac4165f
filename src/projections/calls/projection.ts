import type { ParticipantStatus } from '../../domain/calls/events.ts';
import { type Sql, sql } from '../../platform/postgres/database.ts';
import type { Projection, ProjectionHandlers } from '../engine/projection.ts';
import type { Rows } from '../engine/rows.ts';
import { callParticipants, calls } from './tables.ts';

function mark(rows: Rows, callId: string, memberIds: readonly string[], status: ParticipantStatus): void {
  for (const id of memberIds) rows.patch(callParticipants, { call_id: callId, member_id: id }, { status });
}

/** Drops the calls that a member placed or was alone in receiving, and their place in any other. */
function forget(rows: Rows, memberId: string, which: Sql): void {
  const theirs = sql`c.id = own.call_id and own.member_id = ${memberId} and ${which}`;
  rows.run(sql`
    with gone as (
      delete from calls c using call_participants own where ${theirs}
        and (c.caller_id = own.member_id or (select count(*) from call_participants p where p.call_id = c.id) <= 2)
      returning c.id)
    delete from call_participants where call_id = any(array(select id from gone))`);
  rows.run(sql`delete from call_participants own using calls c where ${theirs}`);
}

const handlers: ProjectionHandlers = {
  CallStarted({ data, time, ordinal }, rows) {
    const rings = data.calleeIds.length > 0;
    rows.put(calls, {
      id: data.callId,
      caller_id: data.callerId,
      conversation_id: data.conversationId,
      type: data.type,
      status: rings ? 'Ringing' : 'Busy',
      created_at: time,
      rings_until: data.ringsUntil,
      lasts_until: data.lastsUntil,
      ended_at: rings ? null : time,
    });
    const add = (memberIds: readonly string[], status: ParticipantStatus): void => {
      for (const id of memberIds)
        rows.put(callParticipants, { call_id: data.callId, member_id: id, status, ordinal });
    };
    add([data.callerId], rings ? 'Joined' : 'Left');
    add(data.calleeIds, 'Ringing');
    add(data.busyIds, 'Busy');
  },
  CallAccepted({ data, time }, rows) {
    mark(rows, data.callId, [data.memberId], 'Joined');
    if (data.isFirst) rows.patch(calls, { id: data.callId }, { status: 'Active', answered_at: time });
  },
  CallDeclined: ({ data }, rows) => mark(rows, data.callId, [data.memberId], 'Declined'),
  CallLeft: ({ data }, rows) => mark(rows, data.callId, [data.memberId], 'Left'),
  CallMissed: ({ data }, rows) => mark(rows, data.callId, data.memberIds, 'Missed'),
  CallEnded({ data }, rows) {
    mark(rows, data.callId, data.memberIds, 'Left');
    rows.patch(calls, { id: data.callId }, { status: data.status, ended_at: data.endedAt });
  },
  // A call under way stays until the others in it have been told to hang up.
  MemberDataPurged: ({ data }, rows) => forget(rows, data.memberId, sql`c.ended_at is not null`),
  CallsForgotten: ({ data }, rows) => forget(rows, data.memberId, sql`true`),
};

export const callsProjection: Projection = {
  name: 'calls',
  version: 1,
  tables: [calls, callParticipants],
  on: [handlers],
};
