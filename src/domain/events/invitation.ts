import type { z } from 'zod';
import { type Aggregate, type EventOf, event, id } from '../schema.ts';

export const stream = ({ eventId, memberId }: Invitation): Aggregate<boolean, Event> => ({
  name: `calendarInvitation-${eventId}_${memberId}`,
  initial: false,
  evolve: () => true,
});

const facts = { eventId: id, memberId: id, byId: id };
type Invitation = z.output<z.ZodObject<typeof facts>>;

export const events = {
  CalendarInvitationSent: event({ summary: 'A member was invited to an event.', facts }),
};
export type Event = EventOf<typeof events>;

export function invite(isInvited: boolean, invitation: Invitation): Event[] {
  return isInvited ? [] : [{ type: 'CalendarInvitationSent', data: invitation }];
}
