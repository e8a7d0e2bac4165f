import { z } from 'zod';
import { conflict } from '../refusal.ts';
import { type Aggregate, type EventOf, event, id, memberKey } from '../schema.ts';
import * as Member from './member.ts';

/** The member's own stream, read for how far they have been let in. */
export const stream = (memberId: string): Aggregate<State, Event> => ({
  name: Member.stream(memberId).name,
  initial: 'trusted',
  evolve,
});

export const events = {
  NewcomerArrived: event({
    summary:
      'The member signed up by themselves, so newcomer limits apply. Those who were seeded or imported have no such event.',
    facts: { memberId: id, needsApproval: z.boolean(), invitationId: id.optional() },
    personal: { fields: { address: z.string() }, key: ({ memberId }) => memberKey(memberId) },
  }),
  SignUpApproved: event({ summary: 'The staff let in someone who was waiting.', facts: { memberId: id } }),
  NewcomerTrusted: event({ summary: "The staff lifted a newcomer's limits.", facts: { memberId: id } }),
};
export type Event = EventOf<typeof events>;

export type State = 'waiting' | 'new' | 'trusted';

function evolve(state: State, { type, data }: Event): State {
  if (type === 'NewcomerArrived') return data.needsApproval ? 'waiting' : 'new';
  return type === 'SignUpApproved' || type === 'NewcomerTrusted' ? 'trusted' : state;
}

export function approve(state: State, memberId: string): Event[] {
  if (state === 'trusted') throw conflict('This member needs no approval.');
  return [{ type: state === 'waiting' ? 'SignUpApproved' : 'NewcomerTrusted', data: { memberId } }];
}
