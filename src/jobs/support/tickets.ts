import { notify } from '../../commands/notifications.ts';
import type { Recorded } from '../../domain/events.ts';
import type { Ids } from '../../domain/support/ticket.ts';
import { caretakerIds } from '../../projections/support/ticket-queries.ts';
import type { Reaction, Reactor } from '../engine/reactor.ts';

const WORDING = {
  ticketOpened: { title: 'New ticket', message: 'A member has asked for help.' },
  ticketAssigned: { title: 'Ticket assigned', message: 'A ticket has been assigned to you.' },
  ticketComment: { title: 'New reply', message: 'There is a new reply on a ticket.' },
  ticketNote: { title: 'New note', message: 'There is a new internal note on a ticket.' },
  ticketResolved: { title: 'Ticket resolved', message: 'A ticket has been resolved.' },
  ticketReopened: { title: 'Ticket reopened', message: 'A ticket has been opened again.' },
};
type Kind = keyof typeof WORDING;

type TicketEvent = Pick<Recorded, 'id' | 'metadata'> & { readonly data: Ids };

/** It names no sender, so that neither a block nor a closed account can hide it. */
async function tell(reaction: Reaction, event: TicketEvent, kind: Kind, memberIds: string[]): Promise<void> {
  const { ticketId } = event.data;
  const notice = {
    type: 'General' as const,
    context: { kind, ticketId, eventId: event.id },
    custom: { ...WORDING[kind], actionUrl: `/tickets/${ticketId}` },
  };
  const others = memberIds.filter((memberId) => memberId !== event.metadata.actorId);
  await Promise.all(others.map((memberId) => notify(reaction, { ...notice, memberId })));
}

async function tellStaff(reaction: Reaction, event: TicketEvent, kind: Kind): Promise<void> {
  await tell(reaction, event, kind, await caretakerIds(reaction.services.db, event.data.ticketId));
}

function tellOtherSide(reaction: Reaction, event: TicketEvent, kind: Kind): Promise<void> {
  const { authorId } = event.data;
  if (event.metadata.actorId === authorId) return tellStaff(reaction, event, kind);
  return tell(reaction, event, kind, [authorId]);
}

export const ticketReactions: Reactor['on'] = {
  TicketOpened: (event, reaction) => tellStaff(reaction, event, 'ticketOpened'),
  TicketAssigned: (event, reaction) =>
    event.data.assigneeId && tell(reaction, event, 'ticketAssigned', [event.data.assigneeId]),
  TicketCommentAdded: (event, reaction) =>
    event.data.isInternal
      ? tellStaff(reaction, event, 'ticketNote')
      : tellOtherSide(reaction, event, 'ticketComment'),
  TicketResolved: (event, reaction) => tellOtherSide(reaction, event, 'ticketResolved'),
  TicketReopened: (event, reaction) => tellOtherSide(reaction, event, 'ticketReopened'),
};
