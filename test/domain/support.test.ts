import * as Contact from '../../src/domain/support/contact.ts';
import * as Ticket from '../../src/domain/support/ticket.ts';
import { decider, event } from '../support/decider.ts';

describe('a ticket', () => {
  const given = decider(Ticket.stream('t'));
  const ids = { ticketId: 't', authorId: 'ann' };
  const opened = event('TicketOpened', { ...ids, priority: 'Normal' });
  const resolved = event('TicketResolved', ids);

  it('can only be reopened once it is resolved', () => {
    given(opened).when(Ticket.reopen).refuses('CONFLICT');
    given(opened, resolved).when(Ticket.reopen).emits(event('TicketReopened', ids));
    for (const decide of [
      Ticket.resolve,
      (state) => Ticket.assign(state, 'mo'),
      (state) => Ticket.prioritise(state, 'Low'),
    ])
      given(opened, resolved).when(decide).refuses('CONFLICT');
  });

  it('ignores an assignment or a priority that it has already', () => {
    const assigned = event('TicketAssigned', { ...ids, assigneeId: 'mo' });
    given(opened, assigned)
      .when((state) => Ticket.assign(state, 'mo'))
      .emits();
    given(opened)
      .when((state) => Ticket.prioritise(state, 'Normal'))
      .emits();
  });
});

describe('a contact message', () => {
  it('takes a bounded number of replies', () => {
    const replies = Array(Contact.MOST_REPLIES).fill(event('ContactReplyWritten', {}));
    decider(Contact.stream('m'))(event('ContactMessageReceived', {}), ...replies)
      .when((state) => Contact.reply(state, {}, 'admin', 'More'))
      .refuses('CONFLICT');
  });
});
