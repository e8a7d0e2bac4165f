import { type Aggregate, type EventOf, event, id } from '../schema.ts';

/** Counts a member's withdrawn links. Each link is signed with the count, so a withdrawal ends it. */
export const stream = (memberId: string): Aggregate<number, Event> => ({
  name: `calendarLink-${memberId}`,
  initial: 0,
  evolve: (withdrawn) => withdrawn + 1,
});

export const events = {
  CalendarLinkWithdrawn: event({
    summary: 'A member withdrew the address that calendar apps subscribe to.',
    facts: { memberId: id },
  }),
};
export type Event = EventOf<typeof events>;

export const withdraw = (memberId: string): Event[] => [
  { type: 'CalendarLinkWithdrawn', data: { memberId } },
];
