import type { ProjectionHandlers } from '../engine/projection.ts';
import { members } from './tables.ts';

export const presenceHandlers: ProjectionHandlers = {
  MemberSeen: ({ data, time }, rows) => rows.patch(members, { id: data.memberId }, { last_active_at: time }),
};
