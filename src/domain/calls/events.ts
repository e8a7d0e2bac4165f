import { z } from 'zod';
import { type EventOf, event, id, instant } from '../schema.ts';

export const CALL_TYPES = ['audio', 'video'] as const;
export type CallType = (typeof CALL_TYPES)[number];

const OUTCOMES = ['Ended', 'Declined', 'Missed'] as const;
export type Outcome = (typeof OUTCOMES)[number];

export const CALL_STATUSES = ['Ringing', 'Active', ...OUTCOMES, 'Busy'] as const;
export type CallStatus = (typeof CALL_STATUSES)[number];

export const PARTICIPANT_STATUSES = ['Ringing', 'Joined', 'Left', 'Declined', 'Missed', 'Busy'] as const;
export type ParticipantStatus = (typeof PARTICIPANT_STATUSES)[number];

const participant = { callId: id, memberId: id };

export const events = {
  CallStarted: event({
    summary: 'A member placed a call. It rang for those in `calleeIds`, and not for those in `busyIds`.',
    facts: {
      callId: id,
      callerId: id,
      calleeIds: z.array(id),
      busyIds: z.array(id),
      conversationId: id.optional(),
      type: z.enum(CALL_TYPES),
      ringsUntil: instant,
      lastsUntil: instant,
    },
  }),
  CallAccepted: event({
    summary: 'A member joined a call that was ringing for them.',
    facts: { ...participant, isFirst: z.boolean() },
  }),
  CallDeclined: event({ summary: 'A member turned a call down.', facts: participant }),
  CallLeft: event({ summary: 'A member left a call that went on without them.', facts: participant }),
  CallMissed: event({
    summary: 'A call stopped ringing for members who had not answered it.',
    facts: { callId: id, callerId: id, memberIds: z.array(id) },
  }),
  CallEnded: event({
    summary: 'A call came to an end. Those in `memberIds` were in it until then.',
    facts: { callId: id, status: z.enum(OUTCOMES), memberIds: z.array(id), endedAt: instant },
  }),
  CallsForgotten: event({
    summary: 'The calls that were under way when an account closed were dropped from the read models.',
    facts: { memberId: id },
  }),
};
export type Event = EventOf<typeof events>;
