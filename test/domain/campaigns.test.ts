import * as Campaign from '../../src/domain/campaigns/campaign.ts';
import * as Mailing from '../../src/domain/campaigns/mailing.ts';
import { decider, event } from '../support/decider.ts';

const now = new Date('2030-01-01T00:00:00.000Z');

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
