import { z } from 'zod';
import { CALL_STATUSES, CALL_TYPES, PARTICIPANT_STATUSES } from '../domain/calls/events.ts';
import { SECOND } from '../platform/clock.ts';
import type { CallRow } from '../projections/calls/queries.ts';
import { presentUser, UserSummary } from './accounts.ts';
import type { ViewContext } from './context.ts';
import { id, timestamp } from './fields.ts';

export const Call = z
  .object({
    id,
    type: z.enum(CALL_TYPES),
    status: z.enum(CALL_STATUSES),
    conversationId: id.nullable(),
    callerId: id,
    participants: z
      .array(UserSummary.extend({ status: z.enum(PARTICIPANT_STATUSES) }))
      .meta({ description: 'Whoever placed the call comes first.' }),
    ownStatus: z.enum(PARTICIPANT_STATUSES),
    createdAt: timestamp,
    ringsUntil: timestamp,
    answeredAt: timestamp.nullable(),
    endedAt: timestamp.nullable(),
    durationSeconds: z.int().nullable().meta({ description: 'From the first answer to the end.' }),
  })
  .meta({ id: 'Call' });

function durationOf({ answeredAt, endedAt }: CallRow): number | null {
  if (!answeredAt || !endedAt) return null;
  return Math.max(Math.round((Date.parse(endedAt) - Date.parse(answeredAt)) / SECOND), 0);
}

export function presentCall(context: ViewContext, call: CallRow): z.output<typeof Call> {
  return {
    id: call.id,
    type: call.type,
    status: call.status,
    conversationId: call.conversationId,
    callerId: call.callerId,
    participants:
      call.participants?.map(({ member, status }) => ({ ...presentUser(context, member), status })) ?? [],
    ownStatus: call.ownStatus,
    createdAt: call.createdAt,
    ringsUntil: call.ringsUntil,
    answeredAt: call.answeredAt,
    endedAt: call.endedAt,
    durationSeconds: durationOf(call),
  };
}
