import { notify } from '../../commands/notifications.ts';
import type { Recorded } from '../../domain/events.ts';
import type { Ids } from '../../domain/support/ticket.ts';
import { responsibleStaffIds } from '../../projections/support/ticket-queries.ts';
import type { ReactorCommand, ReactorHandlers } from '../engine/reactor.ts';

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
async function tell(
  command: ReactorCommand,
  event: TicketEvent,
  kind: Kind,
  memberIds: string[],
): Promise<void> {
  const { ticketId } = event.data;
  const notice = {
    type: 'General' as const,
    context: { kind, ticketId, eventId: event.id },
    custom: { ...WORDING[kind], actionUrl: `/tickets/${ticketId}` },
  };
  const others = memberIds.filter((memberId) => memberId !== event.metadata.actorId);
  await Promise.all(others.map((memberId) => notify(command, { ...notice, memberId })));
}

async function tellStaff(command: ReactorCommand, event: TicketEvent, kind: Kind): Promise<void> {
  await tell(command, event, kind, await responsibleStaffIds(command.services.db, event.data.ticketId));
}

function tellOtherSide(command: ReactorCommand, event: TicketEvent, kind: Kind): Promise<void> {
  const { authorId } = event.data;
  if (event.metadata.actorId === authorId) return tellStaff(command, event, kind);
  return tell(command, event, kind, [authorId]);
}

export const ticketHandlers: ReactorHandlers = {
  TicketOpened: (event, command) => tellStaff(command, event, 'ticketOpened'),
  TicketAssigned: (event, command) =>
    event.data.assigneeId && tell(command, event, 'ticketAssigned', [event.data.assigneeId]),
  TicketCommentAdded: (event, command) =>
    event.data.isInternal
      ? tellStaff(command, event, 'ticketNote')
      : tellOtherSide(command, event, 'ticketComment'),
  TicketResolved: (event, command) => tellOtherSide(command, event, 'ticketResolved'),
  TicketReopened: (event, command) => tellOtherSide(command, event, 'ticketReopened'),
};
