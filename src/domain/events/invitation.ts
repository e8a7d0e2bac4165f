import type { z } from 'zod';
import { type Aggregate, type EventOf, event, id } from '../schema.ts';

/** Its state is who sent the latest invitation. */
export const stream = ({ eventId, memberId }: Invitation): Aggregate<string | null, Event> => ({
  name: `calendarInvitation-${eventId}_${memberId}`,
  initial: null,
  evolve: (_before, { data }) => data.byId,
});

const facts = { eventId: id, memberId: id, byId: id };
type Invitation = z.output<z.ZodObject<typeof facts>>;

export const events = {
  CalendarInvitationSent: event({ summary: 'A member was invited to an event.', facts }),
};
export type Event = EventOf<typeof events>;

/** Once, except that the host's invitation can follow a guest's: only it holds if the event is narrowed. */
export function invite(inviterId: string | null, invitation: Invitation, hostId: string): Event[] {
  const isNews = !inviterId || (invitation.byId === hostId && inviterId !== hostId);
  return isNews ? [{ type: 'CalendarInvitationSent', data: invitation }] : [];
}
