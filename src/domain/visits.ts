import { type Aggregate, type EventOf, event, id } from './schema.ts';

export const stream = (visitId: string): Aggregate<null, Event> => ({
  name: `visit-${visitId}`,
  initial: null,
  evolve: () => null,
});

export const events = {
  MemberSeen: event({ summary: 'A member signed in or renewed a token.', facts: { memberId: id } }),
};
export type Event = EventOf<typeof events>;

export function record(memberId: string): Event[] {
  return [{ type: 'MemberSeen', data: { memberId } }];
}
