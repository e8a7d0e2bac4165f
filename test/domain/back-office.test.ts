import * as Progress from '../../src/domain/announcements/progress.ts';
import * as Campaign from '../../src/domain/campaigns/campaign.ts';
import * as Mailing from '../../src/domain/campaigns/mailing.ts';
import * as Contact from '../../src/domain/support/contact.ts';
import * as Ticket from '../../src/domain/support/ticket.ts';
import { decider, event } from '../support/decider.ts';

const now = new Date('2030-01-01T00:00:00.000Z');

describe("an announcement's progress", () => {
  const given = decider(Progress.stream('a'));
  const spread = (lastMemberId, recipientCount, isComplete) =>
    event('AnnouncementSpread', { announcementId: 'a', lastMemberId, recipientCount, isComplete });
  const advance = (afterId, memberIds, isLast) => (state) =>
    Progress.advance(state, 'a', { afterId, memberIds, isLast });

  it('counts a batch once', () => {
    given()
      .when(advance(undefined, ['m1', 'm2'], false))
      .emits(spread('m2', 2, false));
    given(spread('m2', 2, false))
      .when(advance(undefined, ['m1', 'm2'], false))
      .emits();
  });

  it('can end with an empty batch', () => {
    given(spread('m2', 2, false))
      .when(advance('m2', [], true))
      .emits(spread('m2', 2, true));
  });
});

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

describe('a campaign', () => {
  const given = decider(Campaign.stream('c'));
  const happened = (type, facts) => event(`Campaign${type}`, { campaignId: 'c', ...facts });
  const rescheduled = [
    happened('Drafted'),
    happened('Scheduled', { run: 1 }),
    happened('Scheduled', { run: 2 }),
  ];

  it('is started by its latest run alone', () => {
    given(...rescheduled)
      .when((state) => Campaign.start(state, 1, 9))
      .emits();
    given(...rescheduled)
      .when((state) => Campaign.start(state, 2, 9))
      .emits(happened('Started', { audienceSize: 9 }));
  });

  it('is neither edited nor deleted while it is to go out', () => {
    for (const decide of [(state) => Campaign.edit(state, {}), Campaign.remove]) {
      given(...rescheduled)
        .when(decide)
        .refuses('CONFLICT');
      given(...rescheduled, happened('Started'))
        .when(decide)
        .refuses('CONFLICT');
    }
  });

  it('stays cancelled', () => {
    const cancelled = given(...rescheduled, happened('Started'), happened('Cancelled'));
    cancelled.when(Campaign.finish).emits();
    cancelled.when(Campaign.resume).refuses('CONFLICT');
  });
});

describe("a campaign's mail", () => {
  const ids = { campaignId: 'c', memberId: 'ann' };
  const given = decider(Mailing.stream(ids));
  const attempt = (outcome, facts) => event('CampaignMailAttempted', { ...ids, outcome, ...facts });
  const defer = (state) => Mailing.record(state, ids, 'Deferred', now);

  it('waits longer after each deferral, and is given up at the seventh', () => {
    given(attempt('Deferred'))
      .when(defer)
      .emits(attempt('Deferred', { retryAt: '2030-01-01T00:05:00.000Z' }));
    given(...Array(6).fill(attempt('Deferred')))
      .when(defer)
      .emits(attempt('Failed'));
  });

  it('stays sent', () => {
    given(attempt('Sent')).when(defer).emits();
  });
});
