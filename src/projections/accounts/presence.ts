import type { Recorded } from '../../domain/events.ts';
import type { ProjectionHandlers } from '../engine/projection.ts';
import type { Rows } from '../engine/rows.ts';
import { members } from './tables.ts';

function markOnline({ data, time }: Recorded<'MemberCameOnline' | 'MemberStayedOnline'>, rows: Rows): void {
  rows.patch(members, { id: data.memberId }, { last_active_at: time, online_until: data.until });
}

export const presenceHandlers: ProjectionHandlers = {
  MemberSeen: ({ data, time }, rows) => rows.patch(members, { id: data.memberId }, { last_active_at: time }),
  MemberCameOnline: markOnline,
  MemberStayedOnline: markOnline,
  MemberWentOffline: ({ data }, rows) =>
    rows.patch(members, { id: data.memberId }, { last_active_at: data.lastActiveAt, online_until: null }),
};
