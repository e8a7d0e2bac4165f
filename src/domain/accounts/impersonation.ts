import { z } from 'zod';
import { type Aggregate, type EventOf, event, id, memberKey } from '../schema.ts';

export const stream = (impersonationId: string): Aggregate<State, Event> => ({
  name: `impersonation-${impersonationId}`,
  initial: 'unknown',
  evolve: (_state, { type }) => (type === 'ImpersonationStarted' ? 'started' : 'ended'),
});

const ids = { impersonationId: id, adminId: id, memberId: id };
export type Ids = z.output<z.ZodObject<typeof ids>>;

export const events = {
  ImpersonationStarted: event({
    summary: 'An admin began to act as a member.',
    facts: ids,
    personal: { fields: { reason: z.string() }, key: ({ memberId }) => memberKey(memberId) },
  }),
  ImpersonationEnded: event({
    summary: 'An admin went back to their own account. One that simply runs out has no such event.',
    facts: ids,
  }),
};
export type Event = EventOf<typeof events>;

export type State = 'unknown' | 'started' | 'ended';

export function start(state: State, ids: Ids, reason: string): Event[] {
  return state === 'unknown' ? [{ type: 'ImpersonationStarted', data: { ...ids, reason } }] : [];
}

export function end(state: State, ids: Ids): Event[] {
  return state === 'started' ? [{ type: 'ImpersonationEnded', data: ids }] : [];
}
